package dev.goose.internal.value;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

class LazyFieldsTest {
  /** What Scala 2 compiles a {@code lazy val} to, beside a field that is not lazy. */
  static final class Schema {
    private String names;
    private int reads;
    private volatile byte bitmap$0;

    String names$lzycompute() {
      if ((bitmap$0 & 4) != 4) {
        names = "id";
        bitmap$0 = 4;
      }
      return names;
    }

    int read() {
      return ++reads;
    }
  }

  @Test
  void aScalaLazyValIsLazy() {
    assertThat(LazyFields.of(Schema.class)).containsExactly("names", "bitmap$0");
  }
}
