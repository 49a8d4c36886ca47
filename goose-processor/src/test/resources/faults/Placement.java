import dev.goose.annotations.*;
import java.util.*;

class Placement {
  @Task static int a() { return 0; } // [OutsidePipeline] @Task method 'a' is not in a pipeline. Annotate Placement
  @Resource static int b() { return 0; } // [OutsidePipeline] @Resource method 'b'
  @Outputs static int c() { return 0; } // [StrayAnnotation] @Outputs has no effect here
  static void d(@Previous(first = "a") int a) {} // [StrayAnnotation] @Previous has no effect here
  Placement(@From("a") int x) {} // [StrayAnnotation] @From has no effect here

  @Pipeline interface Empty {} // [EmptyPipeline] Empty has no tasks
  @Pipeline interface Idle { @Resource static String db() { return ""; } } // [EmptyPipeline] Idle has no tasks
  @Pipeline @interface Marker {} // [NotAClass] Put it on an interface or a class
  @Pipeline private static class Secret { // [Private] 'Secret' is private
    @Task static int a() { return 0; }
  }
  @Pipeline interface Generic<T> { // [TypeParameters] 'Generic' has type parameters
    @Task static int a() { return 0; }
  }

  @Pipeline interface Strays {
    record Inputs(@From("x") List<String> names) {} // [StrayAnnotation] @From has no effect here
    static int forgotten(@Each String names) { return 0; } // [StrayAnnotation] a parameter of a @Task
    @Task @Resource static int both() { return 0; } // [ConflictingAnnotations] both @Resource and @Task
    @Task static int twice(@Each("names") @From("names") String name) { return 0; } // [TwoSources] @Each("names")
    @Task static int context(@Each TaskContext names) { return 0; } // [StrayAnnotation] names its source
  }
}
