package dev.goose.spark;

import dev.goose.spi.NodeLostException;
import dev.goose.spi.Transport;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.RpcTimeout;
import scala.PartialFunction;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.FutureConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Carries messages over Spark's own RPC, with the application's settings for encryption. It needs a
 * port of its own, since Spark's executors do not take requests from each other. Thread-safe.
 */
final class RpcNode implements Transport, AutoCloseable {
  private static final String NAME = "goose";
  private static final String AUTHENTICATE = "spark.authenticate";

  private static final long SECONDS_BETWEEN_PINGS = 10;

  /** Spark closes a connection on which a ping waits for its network timeout, which is enough. */
  private static final RpcTimeout NO_TIMEOUT =
      new RpcTimeout(FiniteDuration.apply(365, TimeUnit.DAYS), NAME);

  /** Runs whatever waits. */
  final ExecutorService threads = Executors.newCachedThreadPool(daemons("goose-request"));

  /** What its peers must know, if the application has no secret of its own. */
  final String secret;

  private final RpcEnv rpc;
  private final RpcEndpointRef endpoint;
  private final String address;
  private final Map<String, CompletableFuture<RpcEndpointRef>> peers = new ConcurrentHashMap<>();
  private volatile Function<Message<?>, Object> handler = message -> false;
  private volatile UnaryOperator<byte[]> responder = UnaryOperator.identity();

  /** Listens where this JVM's part of Spark does. */
  RpcNode(SparkEnv spark, String secret) {
    this.secret = secret;
    SparkConf settings = spark.conf().clone();
    SecurityManager security = spark.securityManager();
    if (!security.isAuthenticationEnabled()) {
      settings.set(AUTHENTICATE, "true").set(AUTHENTICATE + ".secret", secret);
      security =
          new SecurityManager(
              settings,
              SecurityManager.$lessinit$greater$default$2(),
              SecurityManager.$lessinit$greater$default$3());
    }
    String host = spark.blockManager().blockManagerId().host();
    String bound =
        spark.executorId().equals(ExecutorId.DRIVER)
            ? settings.get("spark.driver.bindAddress", host)
            : host;
    int port = settings.getInt("spark.goose.port", 0);
    rpc = RpcEnv.create(NAME, bound, host, port, settings, security, 2, false);
    // A port may be used again, but an address never is.
    String name = NAME + "-" + UUID.randomUUID();
    address = new RpcEndpointAddress(rpc.address(), name).toString();
    endpoint = rpc.setupEndpoint(name, new Endpoint());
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
    return ask(to, new Message.Request(request));
  }

  @Override
  public void post(String to, byte[] request) {
    var unused = find(to).thenAccept(peer -> peer.send(new Message.Request(request)));
  }

  /** Sets what replies to each message but pings and the engine's requests. It may block. */
  void handle(Function<Message<?>, Object> handler) {
    this.handler = handler;
  }

  /** Returns a node's reply, which fails with {@link NodeLostException} if it cannot be reached. */
  <R> CompletableFuture<R> ask(String to, Message<R> message) {
    CompletableFuture<R> reply = exchange(to, message);
    keepAlive(to, reply);
    return reply;
  }

  CompletableFuture<Boolean> ping(String to) {
    return exchange(to, new Message.Ping());
  }

  /** Is lost to the other nodes from now on, but still replies to what they have asked. */
  void stopAnswering() {
    rpc.stop(endpoint);
  }

  static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Returns the engine's reply to one of its requests, such as a job. */
  byte[] respond(byte[] request) {
    return responder.apply(request);
  }

  @Override
  public void close() {
    rpc.shutdown();
    threads.shutdown();
  }

  private <R> CompletableFuture<R> exchange(String to, Message<R> message) {
    return find(to)
        .thenCompose(
            peer -> FutureConverters.asJava(peer.ask(message, NO_TIMEOUT, ClassTag.AnyRef())))
        .handle(
            (reply, fault) -> {
              if (fault != null) {
                peers.remove(to);
                Throwable cause = fault instanceof CompletionException ? fault.getCause() : fault;
                throw new CompletionException(new NodeLostException(to).initCause(cause));
              } else if (reply instanceof Throwable ofHandler) {
                throw new CompletionException(ofHandler);
              }
              @SuppressWarnings("unchecked") // Each message names the type of its reply.
              R typed = (R) reply;
              return typed;
            });
  }

  /** Pings a node while a reply is slow, or Spark would take their connection for dead. */
  private void keepAlive(String to, CompletableFuture<?> reply) {
    var unused =
        reply
            .handle((value, fault) -> true)
            .completeOnTimeout(false, SECONDS_BETWEEN_PINGS, TimeUnit.SECONDS)
            .thenAccept(
                answered -> {
                  if (!answered) {
                    var unusedPing = ping(to).thenRun(() -> keepAlive(to, reply));
                  }
                });
  }

  private CompletableFuture<RpcEndpointRef> find(String node) {
    return peers.computeIfAbsent(
        node,
        unused ->
            FutureConverters.asJava(rpc.asyncSetupEndpointRefByURI(node)).toCompletableFuture());
  }

  /** Returns the reply to a message, or why there is none. */
  private Object answer(Message<?> message) {
    try {
      if (message instanceof Message.Request request) {
        return respond(request.bytes());
      }
      return message instanceof Message.Ping ? true : handler.apply(message);
    } catch (RuntimeException | Error e) {
      return e;
    }
  }

  private final class Endpoint implements RpcEndpoint {
    @Override
    public RpcEnv rpcEnv() {
      return rpc;
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receive() {
      return onEach(RpcNode.this::answer);
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext asker) {
      return onEach(message -> threads.execute(() -> asker.reply(answer(message))));
    }

    private static PartialFunction<Object, BoxedUnit> onEach(Consumer<Message<?>> action) {
      return new AbstractPartialFunction<>() {
        @Override
        public boolean isDefinedAt(Object message) {
          return message instanceof Message;
        }

        @Override
        public BoxedUnit apply(Object message) {
          action.accept((Message<?>) message);
          return BoxedUnit.UNIT;
        }
      };
    }
  }
}
