import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface Conditions {
  record Inputs(Boolean live, int count, List<String> symbols) {}

  @Pipeline interface Sub { @Task static int one() { return 1; } }

  @Resource static Boolean pool() { return true; }
  @Task static void write() {}
  @Task static boolean liquid(@Each("symbols") String symbol) { return true; }

  @Task(retries = 1,
      when = "count") // [NotACondition] 'count' is int, so it cannot be a condition
  static void number() {}
  @Task(unless = "write") static void effect() {} // [NotACondition] 'write' is void
  @Task(when = "pool") static void resource() {} // [NotACondition] 'pool' is a resource
  @Task(when = "lve") static void typo() {} // [UnknownName] Did you mean 'live'?
  @Task(when = "live", unless = "live") static void never() {} // [NeverRuns] both 'when' and 'unless'
  @Task(when = "liquid") static void once() {} // [MissingAxis] 'once' is not mapped over 'symbols', so it cannot pair by key with its condition 'liquid'
  @Task(when = "liquid") @Reduce("liquid") static boolean all(boolean a, boolean b) { return a; } // [MissingAxis] 'all' is not mapped
  @Use(value = Sub.class, output = "one", unless = "count") int used(); // [NotACondition] 'count' is int
  @Task(when = "liquid") static void obscured(@Each int count) {} // [NotACollection] 'count' is int

  @Task static void wrong(Optional<String> count) {} // [TypeMismatch] takes Optional<String>, but 'count' is int
  @Task static void unpaired(Optional<Boolean> liquid) {} // [TypeMismatch] add @Each
  @Task static void element(@Each Optional<String> symbols) {} // [BadOptional] the collection that it maps over. Take it as String.
  @Task static void pooled(Optional<Boolean> pool) {} // [BadOptional] a resource is never skipped
  @Resource static String db(Optional<Integer> count) { return ""; } // [BadOptional] Take it as int.
}
