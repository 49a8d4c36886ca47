package dev.goose.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes values of everyday and awkward kinds, and says in text all that a task could tell of one.
 */
@SuppressWarnings({"JdkObsolete", "UnnecessaryStringBuilder", "NonApiType"}) // As users write them.
public final class RandomValues {
  enum Side {
    BUY,
    SELL,
    HOLD {
      @Override
      public String toString() {
        return "wait";
      }
    },
    SHORT,
    COVER
  }

  record Share(double part) {
    Share {
      part = part / 100;
    }
  }

  record Pair(Object first, Object second) {}

  record Order(Side side, int size) {}

  /** Its constructor adds an element, as double-brace initialisation does. */
  @SuppressWarnings("serial")
  static final class Prefilled extends ArrayList<Object> {
    Prefilled() {
      add("first");
    }
  }

  /** Its {@code put} changes what it is given. */
  @SuppressWarnings("serial")
  static final class Doubling extends HashMap<Side, Integer> {
    @Override
    public Integer put(Side key, Integer value) {
      return super.put(key, 2 * value);
    }
  }

  static final class Counter {
    static final Counter NONE = new Counter();

    transient int count;
    Object held;

    @Override
    public String toString() {
      return this == NONE ? "none" : count + " of " + describe(held);
    }
  }

  /** A node of a graph, whose hash code needs a field that a serialiser may not yet have set. */
  static final class Node {
    final Set<Node> neighbours = new HashSet<>();
    final String name;

    Node(String name) {
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Node node && name.equals(node.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name
          + neighbours.stream().map(other -> other.name + other.neighbours.contains(this)).toList();
    }
  }

  interface Adder extends IntUnaryOperator, Serializable {}

  private final Random random;

  public RandomValues(long seed) {
    random = new Random(seed);
  }

  /** Returns a value that must travel. */
  public Object next() {
    return value(3);
  }

  /** Returns what can be seen of a value through its methods, without changing it. */
  public static String describe(Object value) {
    if (value instanceof Map<?, ?> map) {
      return "map"
          + map.entrySet().stream()
              .map(entry -> describe(entry) + map.containsKey(entry.getKey()))
              .toList()
          + (map instanceof Properties properties ? properties.getProperty("fallback") : "");
    } else if (value instanceof Collection<?> all) {
      List<String> iterated = new ArrayList<>();
      all.forEach(each -> iterated.add(describe(each) + all.contains(each)));
      return (all instanceof Set ? "set" : all instanceof List ? "list" : "bag")
          + iterated
          + all.stream().map(RandomValues::describe).toList().hashCode();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return describe(entry.getKey()) + "=" + describe(entry.getValue());
    } else if (value instanceof Pair pair) {
      return "pair"
          + describe(pair.first())
          + describe(pair.second())
          + (pair.first() == pair.second() && pair.first() instanceof List);
    } else if (value instanceof Optional<?> optional) {
      return "optional" + describe(optional.orElse(null));
    } else if (value instanceof AtomicReference<?> reference) {
      return "reference" + describe(reference.get());
    } else if (value instanceof Object[] array) {
      return value.getClass().getSimpleName()
          + Stream.of(array).map(RandomValues::describe).toList();
    } else if (value instanceof Adder adder) {
      return "adds " + adder.applyAsInt(1);
    } else if (value instanceof Random generator) {
      return new ValueDigest(new Hasher()).of(generator);
    }
    String more =
        value instanceof ZonedDateTime time
            ? time.toInstant().toString()
            : value instanceof Locale locale
                ? locale.toLanguageTag()
                    + locale.equals(Locale.forLanguageTag(locale.toLanguageTag()))
                : value instanceof Currency currency
                    ? "" + (currency == Currency.getInstance("EUR"))
                    : value instanceof Pattern pattern ? "" + pattern.matcher("AAB").matches() : "";
    return value == null
        ? "null"
        : value.getClass().getName() + Arrays.deepToString(new Object[] {value}) + more;
  }

  private Object value(int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return leaf();
    }
    List<Object> parts = new ArrayList<>();
    for (int left = random.nextInt(6); left > 0; left--) {
      parts.add(value(depth - 1));
    }
    Set<Object> keys = new LinkedHashSet<>();
    parts.forEach(part -> keys.add(key(depth - 1)));
    Map<Object, Object> map = new LinkedHashMap<>();
    Iterator<Object> values = parts.iterator();
    keys.forEach(key -> map.put(key, values.next()));
    return pick(
        () -> parts,
        () -> List.copyOf(parts),
        () -> Stream.concat(parts.stream(), Stream.of((Object) null)).toList(),
        () -> new LinkedList<>(parts),
        () -> new ArrayDeque<>(parts),
        () -> Arrays.asList(parts.toArray()),
        () -> parts.subList(0, parts.size() / 2),
        () -> Collections.unmodifiableList(parts),
        () -> Collections.synchronizedList(parts),
        () -> new CopyOnWriteArrayList<>(parts),
        parts::toArray,
        () -> keys,
        () -> new HashSet<>(keys),
        () -> Set.copyOf(keys),
        () -> Collections.unmodifiableSet(new HashSet<>(keys)),
        () -> map,
        () -> new HashMap<>(map),
        () -> roomy(map),
        () -> Map.copyOf(map),
        () -> Map.copyOf(map).keySet(),
        () -> new HashMap<>(map).keySet(),
        () -> new HashMap<>(map).values(),
        () -> new HashMap<>(map).entrySet(),
        () -> new ArrayList<>(new HashMap<>(map).entrySet()),
        () -> Map.entry(key(0), parts),
        () -> new Pair(parts, parts),
        () -> new Pair(parts, map),
        () -> Optional.of(parts),
        () -> new AtomicReference<>(parts),
        () -> counter(parts));
  }

  private Object key(int depth) {
    return pick(
        () -> "k" + random.nextInt(1000),
        () -> random.nextInt(1000),
        this::side,
        () -> new Order(side(), random.nextInt(3)),
        () -> LocalDate.ofEpochDay(random.nextInt(20_000)),
        () -> depth == 0 ? List.of(side()) : new HashSet<>(List.of(key(0), key(0), key(0))));
  }

  private Object leaf() {
    int n = random.nextInt(1000);
    return pick(
        () -> n,
        () -> (long) n << 40,
        () -> (char) (n * 60),
        () -> (short) -n,
        () -> (byte) n,
        () -> n % 2 == 0,
        () -> n / 7f,
        () -> n % 3 == 0 ? -0.0 : n % 3 == 1 ? Double.NaN : n / 7.0,
        () -> "é" + n,
        () -> "broken \uD83E" + n,
        () -> random.doubles(n % 9).toArray(),
        () -> new int[][] {{n}, {}},
        () -> new boolean[] {true, n % 2 == 0},
        () -> new BigInteger(8 * n, random),
        () -> new BigDecimal(new BigInteger(8 * n, random), -n * 1000),
        this::side,
        () -> new Share(n),
        Prefilled::new,
        this::doubling,
        () -> Counter.NONE,
        () -> Instant.parse("2024-11-03T06:30:00Z").atZone(ZoneId.of("America/New_York")),
        () -> Instant.ofEpochSecond(n, n).atOffset(ZoneOffset.ofHours(-3)),
        () -> Period.of(n, -n, 1),
        () -> YearMonth.of(n, 2),
        () -> Duration.ofNanos(-n),
        () -> Locale.forLanguageTag("sr-Latn-RS"),
        () -> Currency.getInstance("EUR"),
        () -> Pattern.compile("a+b", Pattern.CASE_INSENSITIVE),
        () -> DateTimeFormatter.ofPattern("dd/MM/yyyy"),
        () -> new UUID(n, -n),
        () -> URI.create("urn:x:" + n),
        () -> Path.of("a", "b" + n),
        () -> new File("a" + n),
        () -> UTF_8,
        () -> double[].class,
        () -> BitSet.valueOf(new long[] {n, n}),
        () -> new StringBuilder("b" + n),
        () -> new StringJoiner("-", "[", "]").add("" + n),
        () -> ByteBuffer.allocate(n + 4).putInt(n),
        () -> random.doubles(n).summaryStatistics(),
        () -> random.ints(n).summaryStatistics(),
        () -> OptionalDouble.of(n),
        () -> new Random(n),
        () -> new AtomicLong(n),
        () -> EnumSet.of(side(), side()),
        () -> new EnumMap<>(Map.of(side(), n)),
        () -> sorted(n).headMap("K" + n / 2, true).descendingMap(),
        () -> new PriorityQueue<>(new TreeSet<>(sorted(n).descendingKeySet())),
        () -> new ConcurrentHashMap<>(sorted(n)),
        () -> recentlyUsed(n),
        () -> withFallback(n),
        () -> graph(2 + n % 6),
        () -> (Adder) x -> x + n,
        () -> new IllegalStateException("no " + n, new IOException("cause")));
  }

  @SafeVarargs
  private Object pick(Supplier<Object>... kinds) {
    return kinds[random.nextInt(kinds.length)].get();
  }

  private Side side() {
    return Side.values()[random.nextInt(Side.values().length)];
  }

  private Object doubling() {
    Doubling map = new Doubling();
    map.put(side(), 1);
    return map;
  }

  /** A table's order depends on its capacity, which a serialiser that calls {@code put} loses. */
  private static Object roomy(Map<Object, Object> entries) {
    Map<Object, Object> map = new HashMap<>(1024);
    map.putAll(entries);
    return map;
  }

  private static Object counter(Object held) {
    Counter counter = new Counter();
    counter.count = 7;
    counter.held = held;
    return counter;
  }

  private static TreeMap<String, Integer> sorted(int n) {
    TreeMap<String, Integer> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    IntStream.range(0, 5).forEach(i -> map.put((i % 2 == 0 ? "k" : "K") + n * i, i));
    return map;
  }

  private static Object recentlyUsed(int n) {
    Map<String, Integer> map = new LinkedHashMap<>(4, 1, true);
    map.putAll(sorted(n));
    map.put("used", map.get("k0"));
    return map;
  }

  private static Object withFallback(int n) {
    Properties defaults = new Properties();
    defaults.setProperty("fallback", "" + n);
    return new Properties(defaults);
  }

  private static Object graph(int size) {
    List<Node> nodes = IntStream.range(0, size).mapToObj(i -> new Node("n" + i)).toList();
    nodes.forEach(node -> node.neighbours.addAll(nodes));
    return nodes.get(0);
  }
}
