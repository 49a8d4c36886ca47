package dev.goose.internal.store;

import java.lang.ref.Cleaner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Frees something when its owner can no longer be reached, or else when the JVM exits. */
final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Runnable> PENDING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> PENDING.forEach(Cleanup::run), "goose-exit"));
  }

  private Cleanup() {}

  static void whenUnreachable(Object owner, Runnable free) {
    PENDING.add(free);
    CLEANER.register(owner, () -> run(free));
  }

  private static void run(Runnable free) {
    if (PENDING.remove(free)) {
      free.run();
    }
  }
}
