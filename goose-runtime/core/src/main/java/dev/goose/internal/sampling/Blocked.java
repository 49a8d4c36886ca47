package dev.goose.internal.sampling;

import java.util.List;

/** What a call's stack says that it is waiting for. */
enum Blocked {
  /**
   * It computes, reads files or is in a library's native code; or waits for a program or for GOOSE.
   */
  NOT,
  ON_NETWORK,
  ASLEEP,

  /** That thread may be computing for it, or may be a client's, which waits for the network. */
  ON_ANOTHER_THREAD;

  private static final List<String> NETWORK =
      List.of(
          "java.net.Inet",
          "sun.nio.ch.Net",
          "sun.nio.ch.Socket",
          "sun.nio.ch.EPoll",
          "sun.nio.ch.KQueue",
          "sun.nio.ch.WEPoll",
          "sun.nio.ch.UnixDomainSockets",
          "jdk.internal.net.http.HttpClientImpl");

  private static final List<String> OWN_WORK =
      List.of("java.lang.Process", "java.util.concurrent.ForkJoinTask", "java.util.stream.");

  static Blocked at(StackTraceElement[] stack) {
    if (stack.length == 0 || !stack[0].isNativeMethod() || !isJdk(stack[0])) {
      return NOT;
    }
    boolean network = false;
    int caller = 0;
    for (; caller < stack.length && isJdk(stack[caller]); caller++) {
      String type = stack[caller].getClassName();
      if (OWN_WORK.stream().anyMatch(type::startsWith)) {
        return NOT;
      }
      network |= isNetwork(type);
    }
    if (caller == stack.length || isEngine(stack[caller].getClassName())) {
      return NOT;
    }
    String method = stack[0].getMethodName();
    if (network) {
      return ON_NETWORK;
    } else if (method.startsWith("sleep")) {
      return ASLEEP;
    }
    return method.equals("park") || method.startsWith("wait") ? ON_ANOTHER_THREAD : NOT;
  }

  /** Returns whether a class is one in which the JDK waits for the network. */
  static boolean isNetwork(String type) {
    return NETWORK.stream().anyMatch(type::startsWith);
  }

  private static boolean isJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }

  private static boolean isEngine(String type) {
    return type.startsWith("dev.goose.internal.") || type.startsWith("dev.goose.tables.");
  }
}
