package dev.goose.processor.language;

import dev.goose.Goose;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The base of tests that run generated code on the real runtime. */
abstract class LanguageFixture {
  static Goose goose;

  @BeforeAll
  static void open() {
    goose = Goose.builder().withoutHistory().build();
  }

  @AfterAll
  static void close() {
    goose.close();
  }
}
