package dev.goose;

import java.util.concurrent.atomic.AtomicReference;

/** A variable that no key can see, which stands for whatever may lie deep inside a library. */
public final class Unseen<T> {
  private final ClassValue<AtomicReference<T>> hidden =
      new ClassValue<>() {
        @Override
        protected AtomicReference<T> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  public T get() {
    return hidden.get(Unseen.class).get();
  }

  public void set(T value) {
    hidden.get(Unseen.class).set(value);
  }
}
