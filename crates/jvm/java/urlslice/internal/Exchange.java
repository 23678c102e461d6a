package urlslice.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's buffer, through which arguments go to the library and values come back. It holds the
 * first argument, the second, and then the answer, whose form is that of src/answer.rs.
 */
public final class Exchange {
  /** Makes the caller's kind of string. */
  public interface Texts {
    /** Of a slice of the first argument. */
    Object slice(int start, int length);

    /** Of other UTF-8. */
    Object of(byte[] bytes);
  }

  private static final int NULL = 0, SLICE = 1, TEXT = 2, INT = 3, LONG = 4, FALSE = 5, TRUE = 6;
  private static final int REFUSAL = 7;

  /** A call starts with at least this much room for its answer. */
  private static final int ANSWER_BYTES = 4096;

  /** A larger buffer is given up at the next small call. */
  private static final int KEPT_BYTES = 1 << 20;

  private static final ThreadLocal<Exchange> OF_THREAD = ThreadLocal.withInitial(Exchange::new);

  private ByteBuffer buffer;
  private long address;
  private int firstLength, secondLength;

  /** The part of the answer that is still to be read. */
  private int position, end;

  private Exchange() {
    allocate(2 * ANSWER_BYTES);
  }

  /** Runs an operation, and gives all its values, with text as strings. */
  public static List<Object> ask(Operation operation, NativePlan plan, byte[] first, byte[] second) {
    Exchange exchange = begin(first == null ? -1 : first.length, second == null ? -1 : second.length);
    if (first != null) {
      exchange.buffer.put(0, first);
    }
    if (second != null) {
      exchange.buffer.put(Math.max(exchange.firstLength, 0), second);
    }
    exchange.run(operation, plan);
    Texts strings = new Strings(first);
    List<Object> values = new ArrayList<>();
    while (exchange.hasNext()) {
      values.add(exchange.next(strings));
    }
    return values;
  }

  /** This thread's exchange, with room for arguments of these lengths. Null has the length -1. */
  public static Exchange begin(int firstLength, int secondLength) {
    Exchange exchange = OF_THREAD.get();
    exchange.firstLength = firstLength;
    exchange.secondLength = secondLength;
    long needed = exchange.argumentBytes() + ANSWER_BYTES;
    int capacity = exchange.buffer.capacity();
    if (needed > capacity || (capacity > KEPT_BYTES && needed < KEPT_BYTES / 4)) {
      exchange.allocate(needed);
    }
    return exchange;
  }

  /** Where the caller writes the arguments, one right after the other. */
  public long address() {
    return address;
  }

  /** Runs an operation on the arguments. The plan may be null if it needs none. */
  public void run(Operation operation, NativePlan plan) {
    position = (int) argumentBytes();
    long length = call(operation, plan);
    if (length > buffer.capacity() - position) {
      ByteBuffer arguments = buffer;
      allocate(position + Math.min(length, Integer.MAX_VALUE));
      buffer.put(0, arguments, 0, position);
      length = call(operation, plan);
    }
    end = position + (int) length;
  }

  /** Whether the answer has another value. */
  public boolean hasNext() {
    return position < end;
  }

  /** The answer's next value: null, text, an Integer, a Long or a Boolean. It throws a failure. */
  public Object next(Texts texts) {
    int tag = buffer.get(position++);
    return switch (tag) {
      case NULL -> null;
      case SLICE -> texts.slice(nextInt(), nextInt());
      case TEXT -> texts.of(nextBytes());
      case INT -> Integer.valueOf(nextInt());
      case LONG -> Long.valueOf(buffer.getLong(skip(Long.BYTES)));
      case FALSE -> Boolean.FALSE;
      case TRUE -> Boolean.TRUE;
      case REFUSAL -> throw new IllegalArgumentException(new String(nextBytes(), UTF_8));
      default -> throw new IllegalStateException(new String(nextBytes(), UTF_8));
    };
  }

  private long call(Operation operation, NativePlan plan) {
    try {
      long own = plan == null ? 0 : plan.address;
      return Native.call(
          operation.ordinal(), own, address, buffer.capacity(), firstLength, secondLength);
    } finally {
      // Otherwise the plan could be freed during the call.
      Reference.reachabilityFence(plan);
    }
  }

  private long argumentBytes() {
    return (long) Math.max(firstLength, 0) + Math.max(secondLength, 0);
  }

  /** Takes half as much again, so that a run of growing URLs needs few buffers. */
  private void allocate(long bytes) {
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a URL and its fields must take less than 2 GiB");
    }
    int capacity = (int) Math.min(bytes + bytes / 2, Integer.MAX_VALUE);
    buffer = ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    address = Native.address(buffer);
  }

  private int nextInt() {
    return buffer.getInt(skip(Integer.BYTES));
  }

  private byte[] nextBytes() {
    byte[] bytes = new byte[nextInt()];
    buffer.get(skip(bytes.length), bytes);
    return bytes;
  }

  /** Gives the position from before. */
  private int skip(int bytes) {
    position += bytes;
    return position - bytes;
  }

  private record Strings(byte[] first) implements Texts {
    @Override
    public Object slice(int start, int length) {
      return length == 0 ? "" : new String(first, start, length, UTF_8);
    }

    @Override
    public Object of(byte[] bytes) {
      return new String(bytes, UTF_8);
    }
  }
}
