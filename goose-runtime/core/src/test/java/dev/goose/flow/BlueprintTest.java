package dev.goose.flow;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The builder refuses misuse at once, and names it. */
class BlueprintTest {
  private static final Body ONE = in -> 1;

  private final Blueprint.Builder<Object> builder = Blueprint.builder("P");
  private final Output<Object, Object> xs = builder.input("xs");
  private final Output<Object, Object> ys = builder.input("ys");

  @Test
  void refusesNamesThatMeanNothingOrSeveralThings() {
    builder.task("twice").returns(ONE);
    builder.task("twice").returns(ONE);

    refuses("P has declared no 'zs'", () -> builder.task("t").reads("zs"));
    refuses("Several tasks of P are named 'twice'", () -> builder.task("t").reads("twice"));
    refuses("'xs' is declared twice", () -> builder.task("xs").returns(ONE));
    refuses(
        "comes from another builder",
        () -> builder.task("t").reads(Blueprint.builder("Q").input("xs")));
  }

  @Test
  void refusesReadsThatCannotWork() {
    var effect = builder.task("effect").performs(ONE);
    var mapped = builder.task("mapped").each(xs).returns(ONE);
    var resource = builder.resource("db", ONE);

    refuses("unrelated axes [xs, ys]", () -> builder.task("t").each(mapped).each(ys).returns(ONE));
    refuses("returns nothing", () -> builder.task("t").reads(effect));
    refuses("needs 'xs' to be mapped", () -> builder.task("t").outcomes(xs));
    refuses(
        "can take nothing else", () -> builder.task("t").reduces(mapped).reads(xs).returns(ONE));
    refuses("only with reads()", () -> builder.task("t").each(resource));
    refuses("only from inputs", () -> builder.resource("r", ONE, "mapped"));
  }

  @Test
  void refusesOptionsOutOfRange() {
    refuses("-1 retries", () -> builder.task("t").retries(-1));
    refuses("timeout above zero", () -> builder.task("t").timeout(Duration.ZERO));
    refuses("In task 't', cpus must be at least 0, but is -1", () -> builder.task("t").cpus(-1));
  }

  @Test
  void refusesInputsThatAreMissing() {
    Blueprint<Object> built = builder.build();
    Blueprint.Builder<Object> outer = Blueprint.builder("Outer");
    var input = outer.input("input");

    refuses("P has the inputs [xs, ys], but was given 1", () -> built.bind(1));
    refuses(
        "must bind each of the inputs [xs, ys]",
        () -> outer.task("use").reads(input).uses(built, "xs"));
    assertThrows(IllegalStateException.class, () -> builder.input("late"));
  }

  private static void refuses(String message, Executable misuse) {
    assertThat(assertThrows(IllegalArgumentException.class, misuse))
        .hasMessageThat()
        .contains(message);
  }
}
