import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface States {
  record Inputs(List<Integer> months, List<String> symbols, int seed, String text) {}

  @Resource static Integer pool() { return 0; }
  @Task static int price(@Each int months) { return 0; }
  @Task static int base(@Each String symbols) { return 0; }
  @Task static void write(@Each int months) {}

  @Task static int unnamed(@Each int months, @Previous(first = "seed") int yesterday) { return 0; } // [UnknownName] @Previous(value = "fit"
  @Task static int typo(@Each int months, @Previous(first = "sed") int typo) { return 0; } // [UnknownName] Did you mean 'seed'?
  @Task static int once(@Previous(first = "seed") int once) { return 0; } // [NotMapped] @Previous reads a mapped task, but 'once' runs once
  @Task static int effect(@Each int months, @Previous(first = "seed") int write) { return 0; } // [VoidParameter] 'write' returns nothing
  @Task static int foreign(@Each int months, @Previous(first = "seed") int base) { return 0; } // [MissingAxis] 'foreign' is not mapped over 'symbols'
  @Task static int carried(@Each int months, @Previous(first = "text") String price) { return 0; } // [TypeMismatch] each of 'price' is int
  @Task static int first(@Each int months, @Previous(first = "text") Optional<Integer> price) { return 0; } // [TypeMismatch] takes Integer, but its first value, 'text', is String
  @Task static int mapped(@Each int months, @Previous(first = "price") int mapped) { return 0; } // [MappedFirst] Name a value that is not mapped.
  @Task static int pooled(@Each int months, @Previous(first = "pool") int pooled) { return 0; } // [ResourceNotShipped] cannot start a state
  @Task static int own(@Each int months, @Previous(first = "own") int own) { return 0; } // [DependencyCycle] own -> own

  @Task(cross = true) static int either(@Each int base, @Each int months, @Previous(first = "seed") int either) { return 0; } // [AmbiguousAxis] along = "months"
  @Task(cross = true) static int lost(@Each int base, @Each int months, @Previous(first = "seed", along = "month") int lost) { return 0; } // [UnknownAxis] Did you mean 'months'?
  @Task(cross = true) static int sideways(@Each int base, @Each int months, @Previous(first = "price", along = "months") int sideways) { return 0; } // [MappedFirst] no more than 'symbols'

  @Task static int both(@Each int months, @Each @Previous(first = "seed") int price) { return 0; } // [ConflictingAnnotations] both @Each and @Previous
  @Task static int twice(@Each int months, @From("price") @Previous(value = "price", first = "seed") int last) { return 0; } // [TwoSources] @Previous(value = "price", ...)
  @Reduce("price") static int folded(@Previous(first = "seed") int a, int b) { return 0; } // [StrayAnnotation] @Previous has no effect here

  @Pipeline interface Gathered {
    record Inputs(List<Integer> months, int seed) {}
    @Task static int fit(@Each int months, @Previous(first = "seed") int next) { return 0; } // [CarriedCycle] it takes the previous 'next', but on the way to that, 'total' waits for 'fit' at every key of 'months'
    @Reduce("fit") static int total(int a, int b) { return 0; }
    @Task static int next(@Each int fit, int total) { return 0; }

    @Task static int open(@Each int months, @Previous(first = "seed") int close) { return 0; } // [CarriedCycle] 'close' waits for 'open'
    @Task static int close(@Each int months, Map<Integer, Integer> open) { return 0; }

    @Task static int start(@Each int months, @Previous(first = "seed") int end) { return 0; } // [CarriedCycle] 'saved' waits for 'start'
    @Task(after = "start") static void saved() {}
    @Task(after = "saved") static int end(@Each int months) { return 0; }
  }

  /** The state along symbols is sound, since it meets the gather only a month later. */
  @Pipeline interface Nested {
    record Inputs(List<Integer> months, List<String> symbols, int seed) {}
    @Task(cross = true) static int cell(@Each int months, @Each String symbols,
        @Previous(first = "seed", along = "symbols") int cell, @Previous(first = "seed") int row) { return 0; }
    @Task static int row(@Each Map<String, Integer> cell) { return 0; }
  }
}
