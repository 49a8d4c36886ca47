package dev.goose.internal.history.store;

import dev.goose.history.Measure;
import dev.goose.history.Statistic;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that JSON knows an enum's constants by: {@code CPU_SECONDS} is {@code cpuSeconds}. */
final class FieldNames {
  static final Map<String, Measure> MEASURES = of(Measure.values());
  static final Map<String, Statistic> STATISTICS = of(Statistic.values());

  private FieldNames() {}

  private static <E extends Enum<E>> Map<String, E> of(E[] constants) {
    Pattern underscore = Pattern.compile("_(.)");
    Map<String, E> byName = new LinkedHashMap<>();
    for (E constant : constants) {
      Matcher underscores = underscore.matcher(constant.name().toLowerCase(Locale.ROOT));
      byName.put(
          underscores.replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT)), constant);
    }
    return Collections.unmodifiableMap(byName);
  }
}
