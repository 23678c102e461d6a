package urlslice.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import urlslice.internal.Exchange;
import urlslice.internal.NativePlan;
import urlslice.internal.Operation;

/** Works out one function for one row. It is public for Spark's generated code alone. */
public final class Evaluator {
  private static final UTF8String ZERO = UTF8String.fromString("0");

  private final Call.Kind kind;
  private final NativePlan plan;
  private final Operation operation;
  private final UTF8String nameStart;
  private final int columns;

  Evaluator(Call call, boolean hasSecond) {
    kind = call.kind();
    operation =
        switch (kind) {
          case COLUMN, STRUCT, LINK -> hasSecond ? Operation.APPLY_WITH_BASE : Operation.APPLY;
          case MATCHES -> hasSecond ? Operation.MATCHES_WITH_BASE : Operation.MATCHES;
          case KEY, POSITION -> Operation.FIELD;
          case PAIRS -> Operation.PAIRS;
        };
    boolean hasPlan = operation != Operation.FIELD && operation != Operation.PAIRS;
    plan = hasPlan ? Plans.of(call.detail()) : null;
    nameStart = hasPlan ? null : UTF8String.fromString(call.detail());
    columns = call.result() instanceof StructType struct ? struct.size() : 1;
  }

  /** The function's value, in Spark's own form. Without a second argument, that is null. */
  public Object apply(UTF8String first, UTF8String second) {
    return switch (kind) {
      case COLUMN, MATCHES -> value(first, second);
      case LINK -> value(second, first);
      case STRUCT -> struct(first, second);
      // There is no segment 0, which url_depth gives for an empty path.
      case KEY, POSITION ->
          second == null || (kind == Call.Kind.POSITION && second.equals(ZERO))
              ? null
              : value(first, UTF8String.concat(nameStart, second));
      case PAIRS -> first == null ? null : pairs(first);
    };
  }

  private Object value(UTF8String url, UTF8String other) {
    Exchange answer = ask(url, other);
    return answer.hasNext() ? answer.next(new Slices(url)) : null;
  }

  private Object struct(UTF8String url, UTF8String base) {
    Exchange answer = ask(url, base);
    Slices slices = new Slices(url);
    Object[] values = new Object[columns];
    for (int column = 0; answer.hasNext(); column++) {
      values[column] = answer.next(slices);
    }
    return new GenericInternalRow(values);
  }

  private Object pairs(UTF8String url) {
    Exchange answer = ask(url, null);
    Slices slices = new Slices(url);
    List<Object> pairs = new ArrayList<>();
    while (answer.hasNext()) {
      pairs.add(new GenericInternalRow(new Object[] {answer.next(slices), answer.next(slices)}));
    }
    return new GenericArrayData(pairs.toArray());
  }

  private Exchange ask(UTF8String url, UTF8String other) {
    int length = url == null ? -1 : url.numBytes();
    Exchange exchange = Exchange.begin(length, other == null ? -1 : other.numBytes());
    if (url != null) {
      url.writeToMemory(null, exchange.address());
    }
    if (other != null) {
      other.writeToMemory(null, exchange.address() + Math.max(length, 0));
    }
    exchange.run(operation, plan);
    return exchange;
  }

  /** A part of the URL is not copied. Spark copies a value before it lets the row go. */
  private record Slices(UTF8String url) implements Exchange.Texts {
    @Override
    public Object slice(int start, int length) {
      return length == 0
          ? UTF8String.EMPTY_UTF8
          : UTF8String.fromAddress(url.getBaseObject(), url.getBaseOffset() + start, length);
    }

    @Override
    public Object of(byte[] bytes) {
      return UTF8String.fromBytes(bytes);
    }
  }
}
