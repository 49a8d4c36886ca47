package dev.goose.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The text form of a call's parameters, which is that of a URL's query: {@code a=1.0&b=2.5}. */
public final class Parameters {
  private Parameters() {}

  /** Returns the finite parameters, sorted by name. */
  public static String format(Map<String, Double> parameters) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Double> parameter : new TreeMap<>(parameters).entrySet()) {
      if (Double.isFinite(parameter.getValue())) {
        text.append(text.isEmpty() ? "" : "&");
        text.append(URLEncoder.encode(parameter.getKey(), UTF_8));
        text.append('=').append(parameter.getValue() + 0.0); // Zero has no sign.
      }
    }
    return text.toString();
  }

  /**
   * Reads parameters.
   *
   * @throws IllegalArgumentException if the text is anything but names with numbers
   */
  public static Map<String, Double> parse(String text) {
    if (text.isEmpty()) {
      return Map.of();
    }
    Map<String, Double> parameters = new HashMap<>();
    for (String pair : text.split("&", -1)) {
      int equals = pair.indexOf('=');
      try {
        String name = URLDecoder.decode(pair.substring(0, equals), UTF_8);
        // Unlike Double's own parser, this takes no NaN and no "1d".
        double value = new BigDecimal(pair.substring(equals + 1).strip()).doubleValue();
        if (Double.isInfinite(value) || parameters.put(name, value) != null) {
          throw new IllegalArgumentException();
        }
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new IllegalArgumentException(
            "'" + pair + "' is not a name with a number, given once, as in span=12&decay=0.5", e);
      }
    }
    return Map.copyOf(parameters);
  }
}
