import dev.goose.annotations.*;

@Pipeline
interface Cycles {
  @Task static int root() { return 0; }
  @Task static int a(
      int root,
      int b) { // [DependencyCycle] 'a' depends on itself: a -> b -> c -> a, where each needs the next
    return 0;
  }
  @Task static int b(int c) { return 0; }
  @Task static int c(int a) { return 0; }
  @Task static int self(int self) { return 0; } // [DependencyCycle] self -> self
  @Task(after = "write") static void read() {} // [DependencyCycle] read -> write -> read
  @Task(after = "read") static void write() {}
  @Task static int downstream(String a) { return 0; } // [TypeMismatch] 'a' takes String, but 'a' is int
}
