package dev.goose.benchmarks.history;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A program that opens a SQLite file and does nothing with it. */
public final class OnlySqlite {
  private OnlySqlite() {}

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:only.db")) {
      System.out.println(connection.isClosed());
    }
  }
}
