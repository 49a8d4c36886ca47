package dev.goose.internal.codec;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Unseen;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A value comes back behaving as it did, in this JVM or another, or it is refused. */
class ExactValuesTest {
  private static final int SEEDS = 10 * Integer.getInteger("goose.seeds", 200);
  private static final Codec CODEC = new Codec(ExactValuesTest.class.getClassLoader());
  private static final Comparator<String> BY_LENGTH = (a, b) -> a.length() - b.length();

  private record Link(int number, Link next) {}

  /** A set that is not the JDK's, with a table of its own. */
  private static final class OwnSet extends AbstractSet<Object> {
    private final Object[] slots = new Object[1 << 12];

    OwnSet(List<Object> elements) {
      elements.forEach(element -> slots[element.hashCode() & (slots.length - 1)] = element);
    }

    @Override
    public boolean contains(Object element) {
      return element.equals(slots[element.hashCode() & (slots.length - 1)]);
    }

    @Override
    public Iterator<Object> iterator() {
      return Stream.of(slots).filter(Objects::nonNull).iterator();
    }

    @Override
    public int size() {
      return (int) Stream.of(slots).filter(Objects::nonNull).count();
    }
  }

  /** Stands for a wrapper of native code, whose handle means nothing in a copy. */
  private static class Model {
    static final Map<Long, String> NATIVE = new ConcurrentHashMap<>();

    transient long handle;

    void load(String weights) {
      handle = NATIVE.size() + 1L;
      NATIVE.put(handle, weights);
    }
  }

  private static final class SavedModel implements Serializable {
    private static final long serialVersionUID = 1;

    private transient long handle;

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeUTF(Model.NATIVE.get(handle));
    }

    private void readObject(ObjectInputStream in) throws IOException {
      Model model = new Model();
      model.load(in.readUTF());
      handle = model.handle;
    }
  }

  /** Keeps one object for each name, and says so to Java's serialisation. */
  private static final class Zone implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Unseen<Zone> ONLY = new Unseen<>();

    private Object readResolve() {
      return ONLY.get();
    }
  }

  private static final class Unit {
    static final Map<String, Unit> KNOWN = new HashMap<>();

    final String name;

    Unit(String name) {
      this.name = name;
    }

    static Unit of(String name) {
      return KNOWN.computeIfAbsent(name, Unit::new);
    }
  }

  private static final class LazyKey {
    final DayOfWeek day = DayOfWeek.MONDAY;
    int hash;

    @Override
    public boolean equals(Object other) {
      return other instanceof LazyKey;
    }

    @Override
    public int hashCode() {
      hash = hash == 0 ? day.hashCode() : hash;
      return hash;
    }
  }

  /** Writes the values of all the seeds, each with its description and digest. */
  public static void main(String[] args) throws IOException {
    // So that identity hash codes differ from those in the JVM that reads.
    IntStream.range(0, 17).forEach(i -> System.identityHashCode(new Object()));
    List<Object> written = new ArrayList<>();
    for (int seed = 0; seed < Integer.parseInt(args[1]); seed++) {
      Object value = new RandomValues(seed).next();
      written.add(List.of(CODEC.encode(value), RandomValues.describe(value), digest(value)));
    }
    Files.write(Path.of(args[0]), CODEC.encode(written));
  }

  @Test
  void everyGeneratedValueComesBackTheSame() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Object value = new RandomValues(seed).next();
      assertWithMessage("seed %s", seed)
          .that(RandomValues.describe(copy(value)))
          .isEqualTo(RandomValues.describe(value));
    }
  }

  @Test
  void anotherJvmsValuesKeepTheirOrderTheirKeysAndTheirDigest(@TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("values");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    var writer =
        new ProcessBuilder(java, "-cp", classPath, getClass().getName(), "" + file, "" + SEEDS);
    assertThat(writer.inheritIO().start().waitFor()).isEqualTo(0);

    List<?> written = (List<?>) CODEC.decode(Files.readAllBytes(file));
    for (int seed = 0; seed < SEEDS; seed++) {
      List<?> each = (List<?>) written.get(seed);
      Object copy = CODEC.decode((byte[]) each.get(0));
      assertWithMessage("seed %s", seed).that(RandomValues.describe(copy)).isEqualTo(each.get(1));
      assertWithMessage("seed %s: %s", seed, each.get(1)).that(digest(copy)).isEqualTo(each.get(2));
    }
  }

  @Test
  void valuesThatDifferHaveDifferentDigests() {
    Map<String, String> described = new HashMap<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      Object value = new RandomValues(seed).next();
      // The order of a set, and the kind of a list, may differ; the characters that are shown may
      // not.
      char[] shown =
          RandomValues.describe(value).replaceAll("(true|false|])-?\\d+", "").toCharArray();
      Arrays.sort(shown);
      String earlier = described.putIfAbsent(digest(value), new String(shown));
      assertWithMessage("seed %s", seed).that(earlier).isAnyOf(null, new String(shown));
    }
  }

  @Test
  void aChainOfAMillionTravelsAndHasADigest() {
    Link chain = null;
    for (int i = 0; i < 1_000_000; i++) {
      chain = new Link(i, chain);
    }
    Link copy = (Link) copy(chain);

    assertThat(Stream.iterate(copy, Objects::nonNull, Link::next).mapToLong(Link::number).sum())
        .isEqualTo(499_999_500_000L);
    assertThat(digest(copy)).isEqualTo(digest(chain));
  }

  @Test
  void aCopyGoesOnAsTheOriginalWould() {
    Random random = new Random(3);
    var unused = random.nextGaussian();
    assertThat(((Random) copy(random)).nextGaussian()).isEqualTo(random.nextGaussian());
    SplittableRandom splittable = new SplittableRandom(3);
    assertThat(((SplittableRandom) copy(splittable)).nextLong()).isEqualTo(splittable.nextLong());

    Set<?> set = (Set<?>) copy(new HashSet<>(List.of("a", "b")));
    assertThat(set.remove("a")).isTrue();
    assertThrows(UnsupportedOperationException.class, ((List<?>) copy(List.of(1)))::clear);
    assertThat((List<?>) copy(List.of(1))).hasSize(1);

    Map<String, Integer> map = new TreeMap<>(Map.of("a", 1));
    List<?> both = (List<?>) copy(List.of(map, map.keySet()));
    ((Map<?, ?>) both.get(0)).clear();
    assertThat((Set<?>) both.get(1)).isEmpty();
  }

  @Test
  void aConstantIsTheReadersOwn() {
    assertThat(copy(RandomValues.Counter.NONE)).isSameInstanceAs(RandomValues.Counter.NONE);
    assertThat(copy(BigDecimal.ONE)).isSameInstanceAs(BigDecimal.ONE);
    assertThat(((TreeSet<?>) copy(new TreeSet<>(BY_LENGTH))).comparator())
        .isSameInstanceAs(BY_LENGTH);
  }

  @Test
  void anObjectFromARegistryIsFoundThereAgainOrRefused() {
    Zone.ONLY.set(new Zone());
    assertThat(copy(Zone.ONLY.get())).isSameInstanceAs(Zone.ONLY.get());

    byte[] bytes = CODEC.encode(Unit.of("kg"));
    assertThat(CODEC.decode(bytes)).isSameInstanceAs(Unit.of("kg"));
    assertThat(Unit.of("kg").name).isEqualTo("kg");
    Unit.KNOWN.clear();
    assertThat(assertThrows(CodecException.class, () -> CODEC.decode(bytes)))
        .hasMessageThat()
        .contains("registry");
  }

  @Test
  void whatHoldsOnlyInThisJvmIsMadeAgain() {
    Model model = new Model();
    model.load("weights");
    SavedModel saved = new SavedModel();
    saved.handle = model.handle;
    long handle = ((SavedModel) copy(saved)).handle;
    assertThat(handle).isNotEqualTo(saved.handle);
    assertThat(Model.NATIVE.get(handle)).isEqualTo("weights");

    LazyKey key = new LazyKey();
    assertThat(key.hashCode()).isEqualTo(key.hash);
    assertThat(((LazyKey) copy(key)).hash).isEqualTo(0);
  }

  @Test
  void whatWouldComeBackChangedIsRefusedByType() {
    Supplier<Integer> lambda = () -> 1;
    IdentityHashMap<Object, String> refused = new IdentityHashMap<>();
    refused.put(lambda, "a lambda in " + getClass().getName());
    refused.put(new Model(), "Model");
    refused.put(new Object(), "a plain Object");
    refused.put(ByteBuffer.allocateDirect(1), "DirectByteBuffer");
    refused.put(new WeakReference<>("a"), "WeakReference");
    refused.put(
        new OwnSet(Stream.<Object>generate(StringBuilder::new).limit(9).toList()), "OwnSet");
    refused.forEach(
        (value, type) ->
            assertThat(assertThrows(CodecException.class, () -> copy(List.of(1, 2, value))))
                .hasMessageThat()
                .contains(type));
    assertThat((Set<?>) copy(new OwnSet(List.of("a", "b")))).containsExactly("a", "b");
  }

  private static Object copy(Object value) {
    return CODEC.decode(CODEC.encode(value));
  }

  private static String digest(Object value) {
    return new ValueDigest(new Hasher()).of(value);
  }
}
