package dev.goose.processor.validation;

import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks that each name, and each output's constant, stands for one value. */
final class NameClashValidator {
  private NameClashValidator() {}

  /** Returns the names that stand for several values. */
  static Set<String> check(DeclaredPipeline pipeline, Problems problems) {
    Map<String, DeclaredValue> byName = new HashMap<>();
    Map<String, DeclaredValue> byConstant = new HashMap<>();
    Set<String> ambiguous = new HashSet<>();
    for (DeclaredValue value : pipeline.values()) {
      DeclaredValue first = byName.putIfAbsent(value.name(), value);
      if (first != null) {
        ambiguous.add(value.name());
        Fault fault = isMethod(first) && isMethod(value) ? Fault.OVERLOAD : Fault.NAME_CLASH;
        problems.add(
            value.site(), fault, value.name(), Problems.describe(first), Problems.describe(value));
      } else if (value.isOutput()) {
        DeclaredValue rival = byConstant.putIfAbsent(value.constant(), value);
        if (rival != null) {
          problems.add(
              value.site(), Fault.CONSTANT_CLASH, rival.name(), value.name(), value.constant());
        }
      }
    }
    return ambiguous;
  }

  private static boolean isMethod(DeclaredValue value) {
    return value.origin() == DeclaredValue.Origin.RESULT
        || value.origin() == DeclaredValue.Origin.RESOURCE;
  }
}
