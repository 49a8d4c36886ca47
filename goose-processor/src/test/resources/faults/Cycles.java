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
  @Task static java.util.List<Integer> keys() { return null; }
  @Task static int sum(@Each int keys, int sum) { return 0; } // [DependencyCycle] Remove one of these dependencies, or take the value for the key before with @Previous.
  @Task(when = "asked") static boolean asked() { return true; } // [DependencyCycle] asked -> asked, where each needs the next. Remove one of these dependencies.
  @Task static int downstream(String a) { return 0; } // [TypeMismatch] 'a' takes String, but 'a' is int
}
