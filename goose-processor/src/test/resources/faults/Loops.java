import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface Loops {
  record Inputs(int n, boolean stop) {}
  record Only(@From("next") int only) {}

  @Pipeline interface Sub {
    record Inputs(int n, boolean stop) {}
    @Task static int next(int n) { return 0; }
    @Task static boolean done(int next) { return true; }
    @Task static List<Integer> parts(int n) { return null; }
    @Task static int part(@Each int parts) { return 0; }
    @Task static boolean small(@Each int part) { return true; }
    @Task static void write() {}
  }

  @Use(value = Sub.class, output = "next", until = "done") int partial(int n, boolean stop); // [IncompleteLoop] Add 'feeds' and 'limit'
  @Use(value = Sub.class, output = "next", feeds = "n", until = "done",
      limit = 0) // [BadOption] at least 1, but is 0
  int none(int n, boolean stop);
  @Use(value = Sub.class, output = "next", feeds = "next", until = "done", limit = 9) int task(int n, boolean stop); // [UnknownInput] 'next' is not an input of Sub
  @Use(value = Sub.class, output = "part", feeds = "n", until = "done", limit = 9) Object whole(int n, boolean stop); // [TypeMismatch] 'Sub.n' takes int, but the output that feeds it, 'part', is Map<Integer, Integer>
  @Use(value = Sub.class, output = "next", feeds = "n", until = "don", limit = 9) int typo(int n, boolean stop); // [UnknownOutput] Did you mean 'done'?
  @Use(value = Sub.class, output = "next", feeds = "n", until = "stop", limit = 9) int input(int n, boolean stop); // [BadUntil] it is an input
  @Use(value = Sub.class, output = "next", feeds = "n", until = "next", limit = 9) int number(int n, boolean stop); // [BadUntil] it is int
  @Use(value = Sub.class, output = "next", feeds = "n", until = "small", limit = 9) int mapped(int n, boolean stop); // [BadUntil] it is mapped over 'parts'
  @Use(value = Sub.class, output = "write", feeds = "n", until = "done", limit = 9) void effect(int n, boolean stop); // [LoopOutput] must return one value
  @Use(value = Sub.class, feeds = "n", until = "done", limit = 9) @Outputs Only several(int n, boolean stop); // [LoopOutput] return a record of them
}
