package dev.goose.spi;

import dev.goose.plan.WorkerSpec;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** Workers in this JVM, which a task can end. Each is replaced while there are spares. */
final class MortalWorkers implements RemoteExecutor {
  final AtomicInteger losses = new AtomicInteger();
  final AtomicInteger jobs = new AtomicInteger();
  volatile int spares = Integer.MAX_VALUE;
  volatile Departure departure = Departure.UNKNOWN;

  private final Map<String, Node> nodes = new ConcurrentHashMap<>();
  private final List<String> listed = new CopyOnWriteArrayList<>();
  private final List<WorkerService> services = new CopyOnWriteArrayList<>();
  private final Node driver = new Node("driver");
  private final WorkerService.Options options;

  MortalWorkers(Path scratch, int workers, int slots) {
    options = new WorkerService.Options(WorkerSpec.universal(slots), scratch, Long.MAX_VALUE, true);
    for (int i = 0; i < workers; i++) {
      start();
    }
  }

  /** Ends the worker of the calling task, as a crash would. */
  static void crash() throws IOException {
    ((Closeable) Thread.currentThread()).close();
    throw new IOException("Nobody hears of this");
  }

  /** Ends a worker. It stays in the list, so a driver finds out only by sending to it. */
  synchronized void kill(String worker) {
    Node node = nodes.get(worker);
    if (!node.lost.isDone()) {
      if (losses.incrementAndGet() <= spares) {
        start();
      }
      node.lost.completeExceptionally(new NodeLostException(worker));
    }
  }

  @Override
  public List<String> workers() {
    return List.copyOf(listed);
  }

  @Override
  public CompletableFuture<byte[]> submit(String worker, byte[] job, JobDescription description) {
    jobs.incrementAndGet();
    return send(worker, job);
  }

  @Override
  public Departure departureOf(String worker) {
    return departure;
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(spares == 0 ? 1 : 30);
  }

  @Override
  public String address() {
    return driver.address;
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    driver.serve(responder);
  }

  @Override
  public CompletableFuture<byte[]> send(String to, byte[] request) {
    return driver.send(to, request);
  }

  @Override
  public void close() {
    services.forEach(WorkerService::close);
  }

  private void start() {
    Node node = new Node("worker" + listed.size());
    services.add(WorkerService.start(node, options));
    listed.add(node.address);
  }

  private final class Node implements Transport {
    private final String address;
    private final CompletableFuture<byte[]> lost = new CompletableFuture<>();
    private volatile UnaryOperator<byte[]> responder = UnaryOperator.identity();

    Node(String address) {
      this.address = address;
      nodes.put(address, this);
    }

    @Override
    public String address() {
      return address;
    }

    @Override
    public void serve(UnaryOperator<byte[]> responder) {
      this.responder = responder;
    }

    @Override
    public CompletableFuture<byte[]> send(String to, byte[] request) {
      Node other = nodes.get(to);
      CompletableFuture<byte[]> reply = other.lost.copy();
      if (!reply.isDone()) {
        new RequestThread(to, () -> reply.complete(other.responder.apply(request))).start();
      }
      return reply;
    }
  }

  /** Lets a task reach its worker without a static field, which a run would check and copy. */
  private final class RequestThread extends Thread implements Closeable {
    private final String worker;

    RequestThread(String worker, Runnable answer) {
      super(answer);
      this.worker = worker;
    }

    @Override
    public void close() {
      kill(worker);
    }
  }
}
