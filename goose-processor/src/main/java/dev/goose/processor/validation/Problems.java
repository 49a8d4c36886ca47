package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.ResolvedPipeline.Axis;
import dev.goose.processor.model.ResolvedPipeline.ResolvedValue;
import dev.goose.processor.model.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import javax.lang.model.type.TypeMirror;

/** Collects what is wrong with one pipeline. */
final class Problems {
  static final String CHANGE_A_TYPE =
      "Change one of the types: a value fits by subtyping and boxing alone.";

  /** javac shows no more errors than this, so later ones are not worth a search of every name. */
  private static final int MOST_SHOWN = 100;

  private final List<Problem> found = new ArrayList<>();
  private boolean inherited;

  void add(Site site, Fault fault, Object... arguments) {
    found.add(Problem.at(site, fault, arguments));
  }

  void addAll(List<Problem> more) {
    found.addAll(more);
  }

  /** Reports a value that does not fit, with qualified names if the simple ones are alike. */
  void mismatch(
      Site site, String taker, TypeMirror taken, String giver, TypeMirror given, String advice) {
    boolean alike = JavaTypes.simple(taken).equals(JavaTypes.simple(given));
    Function<TypeMirror, String> spell = alike ? JavaTypes::qualified : JavaTypes::simple;
    add(site, Fault.TYPE_MISMATCH, taker, spell.apply(taken), giver, spell.apply(given), advice);
  }

  /** Reports an {@code along} that names no axis of a mapped value. */
  void unknownAxis(Site site, String along, ResolvedValue mapped) {
    List<String> axes = Axis.names(mapped.axes());
    String hint = suggest(along, axes, "An axis has the name of its collection.");
    add(site, Fault.UNKNOWN_AXIS, along, mapped.value().name(), list(axes), hint);
  }

  /** Takes on the state of a sub-pipeline, whose own problems are reported where they lie. */
  void inherit(Analysis sub) {
    inherited |= !sub.valid();
  }

  /** Suggests the name that was probably meant, or else gives the advice. */
  String suggest(String name, Collection<String> known, String advice) {
    if (name.startsWith("!")) {
      return "A name cannot be negated. Use unless rather than when, or name a task that returns the opposite.";
    }
    return found.size() >= MOST_SHOWN
        ? advice
        : Spelling.nearest(name, known).map(near -> "Did you mean '" + near + "'?").orElse(advice);
  }

  List<Problem> found() {
    return found;
  }

  boolean valid() {
    return found.isEmpty() && !inherited;
  }

  /** Lists names as in {@code 'a' and 'b'}. */
  static String list(Collection<String> names) {
    return "'" + String.join("' and '", names) + "'";
  }

  static String describe(DeclaredValue value) {
    return switch (value.origin()) {
      case INPUT -> "an input";
      case RESOURCE -> "a resource";
      case RESULT -> "a task";
      case PART -> "an output of '" + value.site().element().getSimpleName() + "'";
    };
  }
}
