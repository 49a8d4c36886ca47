package dev.goose.internal.store;

import dev.goose.internal.codec.Snapshot;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Immutables;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes an object that two values share still be one object after either has been spilled. Code can
 * tell the difference: a map whose keys have no {@code equals} finds none of their copies.
 *
 * <p>Only the garbage collector knows whether anything else holds an object, so a spilled value
 * keeps a weak link to each of its own. One that is still there when the value is read back takes
 * the place of its copy. If two spilled values have a link in common, the first copy to be read
 * becomes the object for both. Thread-safe.
 */
final class Identities {
  /** What a link costs, with its places here and in its value. */
  private static final int LINK_BYTES = 60;

  private static final ClassValue<Boolean> MATTERS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> shown = type.isArray() ? type.getComponentType() : type;
          // The JDK's hidden classes, such as a map's nodes, go with the object that hides them.
          return !type.isRecord()
              && (!ClassShape.isJdk(shown) || Modifier.isPublic(shown.getModifiers()));
        }
      };

  private static final class Link extends WeakReference<Object> {
    final int hash;

    /** Whether more than one value has it. */
    boolean shared;

    /** The link to the copy that stands for the object, once that has been collected. */
    @Nullable Link successor;

    Link(Object object) {
      super(object);
      hash = System.identityHashCode(object);
    }

    Link latest() {
      Link link = this;
      while (link.successor != null) {
        link = link.successor;
      }
      successor = link == this ? null : link;
      return link;
    }

    boolean isNeeded() {
      return shared || !refersTo(null);
    }
  }

  /** The links of one spilled value, in the order of their objects' numbers. */
  static final class Links {
    private int[] numbers;
    private Link[] links;

    private Links(int[] numbers, Link[] links) {
      this.numbers = numbers;
      this.links = links;
    }

    private void dropCollected() {
      int[] kept = IntStream.range(0, links.length).filter(i -> links[i].isNeeded()).toArray();
      if (kept.length < links.length) {
        Link[] all = links;
        links = Arrays.stream(kept).mapToObj(i -> all[i]).toArray(Link[]::new);
        numbers = Arrays.stream(kept).map(i -> numbers[i]).toArray();
      }
    }
  }

  /** Reads a value back, and returns its objects by their numbers. */
  interface Reader {
    List<Object> read(Snapshot.Originals originals) throws IOException;
  }

  /** Held while shared objects are read, so that no other value sees one that is half made. */
  private final Object reading = new Object();

  private final Set<Links> large = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable Link[] table = new Link[16];
  private int size;
  private int addedSinceCollection;

  /** Returns links to those of a value's objects whose identity could matter. */
  synchronized Links link(List<Object> objects, List<Object> referred) {
    Set<Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    kept.addAll(referred);
    int[] numbers =
        IntStream.range(0, objects.size())
            .filter(number -> matters(objects.get(number)) && !kept.contains(objects.get(number)))
            .toArray();
    Link[] links = new Link[numbers.length];
    Arrays.setAll(links, i -> linkTo(objects.get(numbers[i])));
    Links all = new Links(numbers, links);
    if (links.length > Long.SIZE) {
      large.add(all);
    }
    return all;
  }

  /**
   * Has the garbage collected if many links wait for that, since they take much room themselves.
   */
  void trimIfLarge() {
    synchronized (this) {
      if ((long) addedSinceCollection * LINK_BYTES < Heap.SIZE / 16) {
        return;
      }
      addedSinceCollection = 0;
    }
    Heap.JVM.collectGarbage();
    synchronized (this) {
      rebuild();
    }
  }

  /**
   * Returns a value's objects, with those that are still there in place of their copies. If the
   * value itself is, it returns only that, and reads nothing.
   */
  List<Object> restore(Links value, Reader reader) throws IOException {
    int[] numbers;
    Link[] links;
    synchronized (this) {
      numbers = value.numbers;
      links = value.links;
    }
    @Nullable Object[] originals = new Object[links.length];
    if (!find(links, originals)) {
      return restore(numbers, links, originals, reader);
    }
    synchronized (reading) {
      find(links, originals);
      return restore(numbers, links, originals, reader);
    }
  }

  /** Returns whether some links lead to a value itself, and so to all its objects. */
  synchronized boolean isWhole(Links value, Object whole) {
    return value.links.length > 0
        && value.numbers[0] == 0
        && value.links[0].latest().refersTo(whole);
  }

  private List<Object> restore(
      int[] numbers, Link[] links, @Nullable Object[] originals, Reader reader) throws IOException {
    Object whole = numbers.length > 0 && numbers[0] == 0 ? originals[0] : null;
    if (whole != null) {
      return List.of(whole);
    }
    List<Object> objects =
        reader.read(
            (number, copy) -> {
              int at = Arrays.binarySearch(numbers, number);
              Object original = at < 0 ? null : originals[at];
              return original == null ? copy : original;
            });
    synchronized (this) {
      for (int i = 0; i < links.length; i++) {
        if (originals[i] == null && links[i].shared) {
          Link successor = linkTo(objects.get(numbers[i]));
          successor.shared = true;
          links[i].latest().successor = successor;
        }
      }
    }
    return objects;
  }

  /** Takes the objects that are still there, and returns whether any link is shared. */
  private synchronized boolean find(Link[] links, @Nullable Object[] originals) {
    boolean shared = false;
    for (int i = 0; i < links.length; i++) {
      originals[i] = links[i].latest().get();
      shared |= links[i].shared;
    }
    return shared;
  }

  private static boolean matters(Object object) {
    return !(object instanceof String)
        && MATTERS.get(object.getClass())
        && !Immutables.includes(object);
  }

  private Link linkTo(Object object) {
    int at = slotOf(System.identityHashCode(object));
    for (Link link = table[at]; link != null; link = table[at]) {
      if (link.refersTo(object)) {
        link.shared = true;
        return link;
      }
      at = (at + 1) & (table.length - 1);
    }
    Link link = new Link(object);
    table[at] = link;
    addedSinceCollection++;
    if (3 * ++size > 2 * table.length) {
      rebuild();
    }
    return link;
  }

  /** Forgets the objects that have been collected, and sizes the table for the rest. */
  private void rebuild() {
    large.forEach(Links::dropCollected);
    List<Link> alive =
        Arrays.stream(table).filter(Objects::nonNull).filter(link -> !link.refersTo(null)).toList();
    size = alive.size();
    table = new Link[Math.max(16, 4 * Integer.highestOneBit(size))];
    for (Link link : alive) {
      int at = slotOf(link.hash);
      while (table[at] != null) {
        at = (at + 1) & (table.length - 1);
      }
      table[at] = link;
    }
  }

  private int slotOf(int hash) {
    return hash & (table.length - 1);
  }
}
