import dev.goose.annotations.*;
import java.util.*;

/** Legal pipelines that tend to break generated code. This one is in the default package. */
@Pipeline
public interface Awkward {
  record Inputs(String[] builder) {}

  @Task static int of(String... builder) { return builder.length; }
  @Task static int blueprint(int of) { return of + 1; }
  @Task static int größe$(int blueprint) { return blueprint + 1; }

  /** An overload that is no task must not be called instead. */
  static int blueprint(Integer of) { throw new AssertionError(); }

  @Deprecated(forRemoval = true)
  @Task(requires = {"a\"b\\", "$L\n*/\\u000a"})
  static void old() {}

  @Use(value = A.P.class, output = "p") int first();
  @Use(value = B.P.class, output = "p") int second();
  @Use(value = ETL.class, output = "etl") int third(int first, int second);

  @Task static String result(int größe$, int third) { return größe$ + " " + third; }

  interface A {
    @Pipeline interface P { @Task static int p() { return 10; } }
  }

  interface B {
    @Pipeline interface P { @Task static int p() { return 20; } }
  }
}
