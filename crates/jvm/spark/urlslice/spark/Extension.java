package urlslice.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import urlslice.internal.Exchange;
import urlslice.internal.NativePlan;
import urlslice.internal.Operation;

/** Adds the SQL functions to a session: {@code spark.sql.extensions=urlslice.spark.Extension}. */
public final class Extension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  /** How the Python package applies any plan. It takes a shape, the plan, a URL and perhaps a base. */
  private static final String OF_PLAN = "_urlslice";

  /** Spark calls this. */
  public Extension() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    List<Object> table = Exchange.ask(Operation.FUNCTIONS, null, null, null);
    for (int row = 0; row < table.size(); row += 4) {
      Call.Kind kind = Call.Kind.valueOf((String) table.get(row + 1));
      DataType type = kind == Call.Kind.PAIRS ? pairs() : type(table.get(row + 3));
      Call call = new Call((String) table.get(row), kind, (String) table.get(row + 2), type);
      int arity = kind == Call.Kind.COLUMN || kind == Call.Kind.PAIRS ? 1 : 2;
      add(extensions, call.name(), arguments -> expression(call, arguments, arity));
    }
    add(extensions, OF_PLAN, Extension::ofPlan);
    return BoxedUnit.UNIT;
  }

  private static void add(
      SparkSessionExtensions extensions, String name, Function<List<Expression>, Expression> make) {
    scala.Function1<Seq<Expression>, Expression> builder =
        arguments -> make.apply(CollectionConverters.asJava(arguments));
    ExpressionInfo info = new ExpressionInfo(UrlFunction.class.getName(), name);
    extensions.injectFunction(new Tuple3<>(FunctionIdentifier.apply(name), info, builder));
  }

  private static Expression ofPlan(List<Expression> arguments) {
    String shape = arguments.get(0).eval(null).toString();
    String json = arguments.get(1).eval(null).toString();
    NativePlan plan = Plans.of(json);
    List<Object> headings = plan.headings();
    StructType struct = new StructType();
    for (int column = 0; column < headings.size() / 2; column++) {
      String name = shape.equals("numbered") ? "_" + column : (String) headings.get(2 * column);
      struct = struct.add(name, type(headings.get(2 * column + 1)));
    }
    Call call =
        switch (shape) {
          case "column" -> new Call("url_field", Call.Kind.COLUMN, json, type(headings.get(1)));
          case "matches" -> new Call("url_matches", Call.Kind.MATCHES, json, DataTypes.BooleanType);
          default -> new Call("url_fields", Call.Kind.STRUCT, json, struct);
        };
    List<Expression> rest = arguments.subList(2, arguments.size());
    return expression(call, rest, rest.size() > 1 ? 2 : 1);
  }

  private static Expression expression(Call call, List<Expression> arguments, int arity) {
    if (arguments.size() != arity) {
      String count = arity == 1 ? "one argument" : "two arguments";
      throw new IllegalArgumentException(call + " takes " + count + ", not " + arguments.size());
    }
    List<Expression> strings = new ArrayList<>();
    for (Expression argument : arguments) {
      DataType type = argument.dataType();
      boolean isNumber = call.kind() == Call.Kind.POSITION && !strings.isEmpty();
      boolean isText = type instanceof StringType || type instanceof BinaryType;
      if (!(type instanceof NullType || (isNumber ? type instanceof IntegralType : isText))) {
        String wanted = isNumber ? "a whole number" : "strings or bytes";
        throw new IllegalArgumentException(call + " takes " + wanted + ", not " + type.simpleString());
      }
      boolean isString = type instanceof StringType;
      strings.add(isString ? argument : new Cast(argument, DataTypes.StringType, Option.empty()));
    }
    return new UrlFunction(call, UrlFunction.seq(strings));
  }

  private static DataType type(Object name) {
    return switch ((String) name) {
      case "int" -> DataTypes.IntegerType;
      case "bigint" -> DataTypes.LongType;
      case "boolean" -> DataTypes.BooleanType;
      default -> DataTypes.StringType;
    };
  }

  private static DataType pairs() {
    DataType text = DataTypes.StringType;
    return DataTypes.createArrayType(new StructType().add("key", text).add("value", text));
  }
}
