import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface Reads {
  record Inputs(long count, Date day, List<String> symbols, List<Integer> spans, String[] array) {}

  @Task static int widened(double count) { return 0; } // [TypeMismatch] takes double, but 'count' is long
  @Task static int alike(java.sql.Date day) { return 0; } // [TypeMismatch] takes java.sql.Date, but 'day' is java.util.Date
  @Task static int invariant(List<Object> symbols) { return 0; } // [TypeMismatch] is List<String>
  @Task static int single(String symbols) { return 0; } // [TypeMismatch] add @Each

  @Task static double close(@Each("symbols") String symbol) { return 0; }
  @Task static int unpaired(double close) { return 0; } // [TypeMismatch] gathered over its keys, is Map<String, Double>. To run once for each, add @Each
  @Task static int wrongKey(Map<Integer, Outcome<Double>> close) { return 0; } // [TypeMismatch] is Map<String, Double>
  @Task static int needless(@Each Map<String, Double> close) { return 0; } // [TypeMismatch] remove @Each
  @Task static int element(@Each int symbols) { return 0; } // [TypeMismatch] each of 'symbols' is String
  @Task static List<Long> days(@Each("symbols") String symbol) { return null; }
  @Task static int nested(@Each long days) { return 0; } // [TypeMismatch] @Use a sub-pipeline

  @Task static int scalar(@Each long count) { return 0; } // [NotACollection] 'count' is long
  @Task static int afterScalar(@Each int scalar) { return 0; }
  @Task static int overArray(@Each String array) { return 0; } // [NotACollection] 'array' is String[]
  @Task static List<byte[]> blocks() { return null; }
  @Task static int block(@Each byte[] blocks) { return 0; } // [BadKey] would be byte[]
  @Task static Set<DataFile> files() { return null; }
  @Task static int file(@Each DataFile files) { return 0; } // [BadKey] would be DataFile
  @Task static int grid(@Each double close, @Each int spans) { return 0; } // [UnrelatedAxes] 'symbols' and 'spans'. To run every combination, add cross = true
  @Task(cross = true) static int pairs(@Each double close, @Each("symbols") String other) { return 0; } // [NothingToCross] all follow 'symbols'
  @Task static int tolerant(Outcome<Long> count) { return 0; } // [TypeMismatch] Only a mapped task of V has outcomes
  @Task static int unpairedOutcome(Outcome<Double> close) { return 0; } // [TypeMismatch] add @Each
  @Task static Map<String, Long> sizes() { return null; }
  @Task static int byKey(@Each String sizes) { return 0; } // [TypeMismatch] take a TaskContext for the key

  @Task static void write() {}
  @Task static int readsVoid(Void write) { return 0; } // [VoidParameter] @Task(after = "write")
  @Task(after = "count") static void waits() {} // [AfterNonTask] 'count' is an input

  @Resource static List<String> pool() { return null; }
  @Resource static int derived(int widened) { return 0; } // [ResourceNeedsInputs] 'widened' is a task
  @Task static int overPool(@Each String pool) { return 0; } // [ResourceNotShipped] cannot be mapped over

  @Reduce("count") static long once(long a, long b) { return 0; } // [NotMapped] 'count' runs once
  @Reduce("close") static String joined(String a, String b) { return ""; } // [TypeMismatch] each of 'close' is double
  @Reduce("close") static double unary(double a) { return 0; } // [ReduceSignature] static T unary(T a, T b)
  @Reduce("close") static double mixed(double a, String b) { return 0; } // [ReduceSignature] 'mixed'
  @Task(cache = true) @Reduce("close") static double kept(double a, double b) { return 0; } // [BadOption] cannot be cached
  @Task(cross = true) @Reduce("close") static double crossed(double a, double b) { return 0; } // [BadOption] folds one task
  @Reduce("closd") static double lost(double a, double b) { return 0; } // [UnknownName] Did you mean 'close'?
}
