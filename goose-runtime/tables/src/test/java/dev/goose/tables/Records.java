package dev.goose.tables;

import dev.goose.annotations.Columns;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** The rows of the tests' tables. */
@Columns
interface Records {
  record Order(int id, String customer, Integer units, double price) {}

  record Customer(String customer, String city) {}

  record Placed(int id, String customer, String city) {}

  record Valued(int id, double value) {}

  record Spend(String customer, long units, double price, long orders) {}

  record Units(int units) {}

  record Every(
      Boolean flag,
      Byte tiny,
      Short small,
      Integer whole,
      Long big,
      Float single,
      Double real,
      BigDecimal money,
      String text,
      LocalDate day,
      LocalDateTime time,
      Instant instant) {}

  record Line(int id, String unitName, double price) {}

  record Label(String unitName) {}

  record Cell(int a, int b) {}
}
