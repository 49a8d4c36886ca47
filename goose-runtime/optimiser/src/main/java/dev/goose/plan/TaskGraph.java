package dev.goose.plan;

import dev.goose.graph.Needs;
import dev.goose.internal.plan.GraphIndex;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Tasks and the values that pass between them, as flat arrays. Tasks are numbered in a topological
 * order, and a time or a size that is NaN is unknown. Immutable.
 */
public final class TaskGraph {
  private final String[] kinds;
  private final double[] seconds;
  private final Needs[] needs;
  private final int[] firstRead;
  private final int[] reads;
  private final int[] firstWrite;
  private final int[] writeCount;
  private final int[] producers;
  private final double[] bytes;
  private final BitSet kept;
  private final double totalSeconds;
  private final double computingSeconds;
  private final boolean hasWaits;
  private final boolean ordinary;
  private final boolean limited;
  private volatile @Nullable GraphIndex index;
  private volatile @Nullable Origin origin;

  private final int keys;
  private final int tasksOfEachKey;
  private final boolean sequence;

  private TaskGraph(Builder builder, @Nullable Origin origin) {
    keys = builder.keys;
    sequence = builder.sequence;
    tasksOfEachKey = builder.tasksOfEachKey;
    this.origin = origin;
    int tasks = builder.tasks;
    kinds = Arrays.copyOf(builder.kinds, tasks);
    seconds = Arrays.copyOf(builder.seconds, tasks);
    needs = Arrays.copyOf(builder.needs, tasks);
    firstRead = Arrays.copyOf(builder.firstRead, tasks + 1);
    firstRead[tasks] = builder.readCount;
    reads = Arrays.copyOf(builder.reads, builder.readCount);
    firstWrite = Arrays.copyOf(builder.firstWrite, tasks);
    writeCount = Arrays.copyOf(builder.writeCount, tasks);
    producers = Arrays.copyOf(builder.producers, builder.values);
    bytes = Arrays.copyOf(builder.bytes, builder.values);
    kept = (BitSet) builder.kept.clone();
    totalSeconds = builder.totalSeconds;
    computingSeconds = builder.computingSeconds;
    hasWaits = builder.hasWaits;
    ordinary = builder.ordinary;
    limited = builder.limited;
  }

  /**
   * Starts an empty graph.
   *
   * @hidden
   */
  public static Builder builder() {
    return new Builder(16, 16, 16);
  }

  /** Returns the number of tasks. */
  public int tasks() {
    return kinds.length;
  }

  /** Returns how many keys of a fan-out the first tasks are for, or 0 if that is not known. */
  public int keys() {
    return keys;
  }

  /** Returns how many tasks each of those keys has. They are numbered one key after another. */
  public int tasksOfEachKey() {
    return tasksOfEachKey;
  }

  /** Returns whether its maker has said that a second core would be of no use to it. */
  public boolean isSequence() {
    return sequence;
  }

  /** Returns the number of values, inputs included. */
  public int values() {
    return producers.length;
  }

  /** Returns the number of arguments, over all tasks. */
  public int reads() {
    return reads.length;
  }

  /** Returns the name that a task shares with others that run the same code. */
  public String kind(int task) {
    return kinds[task];
  }

  /** Returns how long a task runs on a worker of speed 1. */
  public double seconds(int task) {
    return seconds[task];
  }

  /** Returns the sum of the tasks' times, which is unknown if any of them is. */
  public double totalSeconds() {
    return totalSeconds;
  }

  /** Returns that sum without the tasks that wait, which is the work for the cores to share. */
  public double computingSeconds() {
    return computingSeconds;
  }

  /** Returns whether any task waits rather than computes. */
  public boolean hasWaits() {
    return hasWaits;
  }

  /** Returns what a task must be given. */
  public Needs needs(int task) {
    return needs[task];
  }

  /** Returns whether every task needs one core of any worker, and nothing else. */
  public boolean ordinary() {
    return ordinary;
  }

  /** Returns whether any task limits how many of its calls run at once. */
  public boolean limited() {
    return limited;
  }

  /** Returns how many arguments a task has. */
  public int readCount(int task) {
    return firstRead[task + 1] - firstRead[task];
  }

  /** Returns the value that is a task's {@code i}th argument. */
  public int read(int task, int i) {
    return reads[firstRead[task] + i];
  }

  /** Returns a task's first output; its others follow consecutively. */
  public int firstWrite(int task) {
    return firstWrite[task];
  }

  /** Returns how many outputs a task has. */
  public int writeCount(int task) {
    return writeCount[task];
  }

  /** Returns the task that writes a value, or -1 for an input. */
  public int producer(int value) {
    return producers[value];
  }

  /** Returns a value's size. */
  public double bytes(int value) {
    return bytes[value];
  }

  /** Returns whether a value is wanted outside the graph, and so is never freed here. */
  public boolean kept(int value) {
    return kept.get(value);
  }

  /**
   * Returns the dependencies, readers and sizes, which are worked out when first asked for.
   *
   * @hidden
   */
  public GraphIndex index() {
    GraphIndex known = index;
    if (known == null) {
      known = new GraphIndex(this);
      index = known;
    }
    return known;
  }

  /** Returns the id of the node that a task was made from, or else its kind and number. */
  public String id(int task) {
    Origin known = origin;
    return known == null ? kinds[task] + "#" + task : known.node(task).id();
  }

  /** Returns the nodes that the tasks were made from, or else ones made to stand for them. */
  Origin origin() {
    Origin known = origin;
    if (known == null) {
      known = Origin.standingFor(this);
      origin = known;
    }
    return known;
  }

  /**
   * Collects tasks in a topological order: each reads only values that were added before it.
   *
   * @hidden
   */
  public static final class Builder {
    private String[] kinds;
    private double[] seconds;
    private Needs[] needs;
    private int[] firstRead;
    private int[] firstWrite;
    private int[] writeCount;
    private int[] reads;
    private int[] producers;
    private double[] bytes;
    private final BitSet kept = new BitSet();
    private int tasks;
    private int readCount;
    private int values;
    private double totalSeconds;
    private double computingSeconds;
    private boolean hasWaits;
    private boolean ordinary = true;
    private boolean limited;
    private int keys;
    private int tasksOfEachKey;
    private boolean sequence;

    /** Makes room for what is expected. More may be added. */
    Builder(int taskRoom, int readRoom, int valueRoom) {
      kinds = new String[taskRoom];
      seconds = new double[taskRoom];
      needs = new Needs[taskRoom];
      firstRead = new int[taskRoom + 1];
      firstWrite = new int[taskRoom];
      writeCount = new int[taskRoom];
      reads = new int[readRoom];
      producers = new int[valueRoom];
      bytes = new double[valueRoom];
    }

    /** Adds a value that is made outside the graph, and returns its number. */
    public int input(double bytes) {
      return value(-1, bytes);
    }

    /** Starts the next task, and returns its number. */
    public int task(String kind, double seconds, Needs needs) {
      if (tasks == kinds.length) {
        int room = 2 * tasks + 1;
        kinds = Arrays.copyOf(kinds, room);
        this.seconds = Arrays.copyOf(this.seconds, room);
        this.needs = Arrays.copyOf(this.needs, room);
        firstRead = Arrays.copyOf(firstRead, room + 1);
        firstWrite = Arrays.copyOf(firstWrite, room);
        writeCount = Arrays.copyOf(writeCount, room);
      }
      kinds[tasks] = kind;
      this.seconds[tasks] = amount(seconds, "time");
      this.needs[tasks] = needs;
      firstRead[tasks] = readCount;
      firstWrite[tasks] = values;
      totalSeconds += seconds;
      computingSeconds += needs.waits() ? 0 : seconds;
      hasWaits |= needs.waits();
      ordinary &=
          needs.cpus() == 1 && needs.memory() == 0 && needs.gpus() == 0 && needs.labels().isEmpty();
      limited |= needs.limit() > 0;
      return tasks++;
    }

    /** Gives the current task its next argument. A value may be read any number of times. */
    public void reads(int value) {
      int task = current();
      if (value < 0 || value >= values || producers[value] == task) {
        throw new IllegalArgumentException(
            "task '" + kinds[task] + "' reads value " + value + ", which is not made before it");
      }
      if (readCount == reads.length) {
        reads = Arrays.copyOf(reads, 2 * readCount + 1);
      }
      reads[readCount++] = value;
    }

    /**
     * Gives the current task its next output, and returns the value's number.
     *
     * @param kept whether the value is requested, or read outside the graph
     */
    public int writes(double bytes, boolean kept) {
      int task = current();
      if (writeCount[task] == 0) {
        firstWrite[task] = values;
      } else if (producers[values - 1] != task) {
        throw new IllegalStateException("an input divides the outputs of '" + kinds[task] + "'");
      }
      int value = value(task, bytes);
      writeCount[task]++;
      if (kept) {
        this.kept.set(value);
      }
      return value;
    }

    /** Says that the tasks so far are those of a fan-out's keys, one key after another. */
    public void mappedOver(int keyCount) {
      keys = keyCount;
      tasksOfEachKey = tasks / keyCount;
    }

    /** Says that the tasks are brief, and that nearly every one waits for the one before. */
    public void sequence() {
      sequence = true;
    }

    /** Returns the graph. */
    public TaskGraph build() {
      return new TaskGraph(this, null);
    }

    TaskGraph build(Origin origin) {
      return new TaskGraph(this, origin);
    }

    private int current() {
      if (tasks == 0) {
        throw new IllegalStateException("no task has been started");
      }
      return tasks - 1;
    }

    private int value(int producer, double size) {
      if (values == producers.length) {
        producers = Arrays.copyOf(producers, 2 * values + 1);
        bytes = Arrays.copyOf(bytes, 2 * values + 1);
      }
      producers[values] = producer;
      bytes[values] = amount(size, "size");
      return values++;
    }

    private static double amount(double amount, String what) {
      if (amount < 0 || Double.isInfinite(amount)) {
        throw new IllegalArgumentException(
            "a " + what + " must be finite and not negative, but is " + amount);
      }
      return amount;
    }
  }
}
