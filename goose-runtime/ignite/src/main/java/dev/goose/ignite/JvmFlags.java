package dev.goose.ignite;

import java.util.List;

/** The packages of the JDK that Ignite reaches into. */
final class JvmFlags {
  private static final List<String> PACKAGES =
      List.of("java.nio", "java.util", "java.io", "java.lang", "java.lang.invoke");

  private JvmFlags() {}

  static List<String> all() {
    return PACKAGES.stream().map(JvmFlags::flag).toList();
  }

  /** Names the missing flags, which Ignite would report only as a failed class initialiser. */
  static void check() {
    Module base = Object.class.getModule();
    Module unnamed = ClassLoader.getSystemClassLoader().getUnnamedModule();
    List<String> missing =
        PACKAGES.stream().filter(name -> !base.isOpen(name, unnamed)).map(JvmFlags::flag).toList();
    if (!missing.isEmpty()) {
      throw new IllegalStateException(
          "To join a cluster, start Java with " + String.join(" ", missing));
    }
  }

  private static String flag(String name) {
    return "--add-opens=java.base/" + name + "=ALL-UNNAMED";
  }
}
