import dev.goose.annotations.*;
import java.util.*;

@Pipeline
abstract class Signatures {
  static class Inputs {} // [InputsNotRecord] Inputs must be a record
  private record Hidden(int x) {}
  record Box<T>(T item) {}

  @Task private static int secret() { return 0; } // [Private] Remove 'private'
  @Task int instance() { return 0; } // [NotStatic] @Task method 'instance' must be static
  @Task static <T> T generic() { return null; } // [TypeParameters] 'generic' has type parameters
  @Task static List raw() { return null; } // [RawType] 'raw' uses the raw type List
  @Task static List<Set> rawInside() { return null; } // [RawType] raw type Set
  @Task static Hidden[] hidden() { return null; } // [HiddenType] 'hidden' uses Hidden
  @Task @Outputs static String text() { return ""; } // [OutputsNotRecord] 'text' returns String
  @Task @Outputs static Box<?> box() { return null; } // [OutputsNotRecord] returns Box<?>
  @Resource static void nothing() {} // [VoidResource] must return the resource
  @Resource static int pool(Scratch files) { return 0; } // [TaskOnlyParameter] Only a task can take a Scratch

  // What follows from the faults above is not reported again.
  @Task static int reader(List<String> raw, String generic, @Each("rawInside") Set<String> one) { return 0; }

  @Task(
      retries = -1, // [BadOption] Option 'retries' of 'options' is invalid: it must be at least 0, but is -1
      timeout = "30", // [BadOption] '30' is not a duration such as 500ms
      cpus = -1, // [BadOption] at least 0
      memory = "lots", // [BadOption] 'lots' is not a size
      gpus = -1, // [BadOption] 'gpus'
      requires = " ", // [BadOption] a label cannot be blank
      maxConcurrent = -2) // [BadOption] 'maxConcurrent'
  static int options() { return 0; }

  @Task(timeout = "0s") static int instant() { return 0; } // [BadOption] more than zero
}
