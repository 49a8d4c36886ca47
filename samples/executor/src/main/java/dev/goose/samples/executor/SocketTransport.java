package dev.goose.samples.executor;

import dev.goose.spi.NodeLostException;
import dev.goose.spi.Transport;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** Carries each request over a Unix socket of its own. An address is the path of a socket. */
class SocketTransport implements Transport, AutoCloseable {
  private final Path path;
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  SocketTransport(Path path) throws IOException {
    this.path = path;
    server.bind(UnixDomainSocketAddress.of(path));
  }

  @Override
  public String address() {
    return path.toString();
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    // Each thread takes one request, and first starts the thread that waits for the next.
    threads.execute(
        () -> {
          try (SocketChannel peer = server.accept()) {
            serve(responder);
            write(peer, responder.apply(read(peer)));
          } catch (IOException e) {
            // This node has closed, or the sender has gone.
          }
        });
  }

  @Override
  public CompletableFuture<byte[]> send(String address, byte[] request) {
    try (SocketChannel peer = SocketChannel.open(UnixDomainSocketAddress.of(address))) {
      write(peer, request);
      return CompletableFuture.completedFuture(read(peer));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(new NodeLostException(address));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private static void write(SocketChannel peer, byte[] message) throws IOException {
    DataOutputStream out = new DataOutputStream(Channels.newOutputStream(peer));
    out.writeInt(message.length);
    out.write(message);
  }

  private static byte[] read(SocketChannel peer) throws IOException {
    DataInputStream in = new DataInputStream(Channels.newInputStream(peer));
    byte[] message = new byte[in.readInt()];
    in.readFully(message);
    return message;
  }
}
