package dev.goose.internal.store;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.ObjectNumbers;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures what a sample cannot, such as a long chain or a deep tree, by visiting each object. */
final class LinkedObjects {
  private final ObjectNumbers seen = new ObjectNumbers();
  private final Deque<Object> pending = new ArrayDeque<>();
  private long visitsLeft;

  private LinkedObjects(long mostVisits) {
    visitsLeft = mostVisits;
  }

  /** Returns the bytes of the objects that some lead to, without the content of arrays. */
  static long bytesFrom(List<Object> roots, long mostVisits) {
    LinkedObjects walk = new LinkedObjects(mostVisits);
    roots.forEach(walk::visit);
    long bytes = 0;
    for (Object next = walk.pending.poll(); next != null; next = walk.pending.poll()) {
      ClassShape shape = ClassShape.of(next);
      bytes += shape.shallowBytes();
      for (Field field : shape.fields()) {
        walk.visit(PrivateAccess.read(field, next));
      }
      for (Collection<?> elements : shape.elements(next)) {
        for (Iterator<?> each = elements.iterator(); walk.visitsLeft > 0 && each.hasNext(); ) {
          walk.visit(each.next());
        }
      }
    }
    return bytes;
  }

  private void visit(@Nullable Object part) {
    if (part != null
        && visitsLeft-- > 0
        && Footprint.mayCount(part)
        && seen.addIfAbsent(part) < 0) {
      pending.add(part);
    }
  }
}
