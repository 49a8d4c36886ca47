package dev.goose.optimise.json;

/**
 * Adds names to the {@linkplain Catalogue#installed() catalogue}. A jar provides one by naming its
 * class in {@code META-INF/services/dev.goose.optimise.json.Plugin}.
 */
public interface Plugin {
  /** Registers this plugin's passes, comparators and partition strategies. */
  void register(Catalogue catalogue);
}
