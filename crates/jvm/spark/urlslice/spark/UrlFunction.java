package urlslice.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** One call of a function in a query. It is public for Spark alone. */
public final class UrlFunction extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  private final Call call;

  /** One or two, each cast to a string. Every Seq that Spark makes can be serialised. */
  @SuppressWarnings("serial")
  private final Seq<Expression> arguments;

  private transient Evaluator evaluator;

  /** Spark copies a node by calling this with its product's elements. */
  public UrlFunction(Call call, Seq<Expression> arguments) {
    this.call = call;
    this.arguments = arguments;
  }

  /** Made on first use, and so on the executor. Its fields are final, so a race is harmless. */
  public Evaluator evaluator() {
    Evaluator own = evaluator;
    if (own == null) {
      evaluator = own = new Evaluator(call, arguments.size() > 1);
    }
    return own;
  }

  @Override
  public Object eval(InternalRow row) {
    Object first = arguments.apply(0).eval(row);
    Object second = arguments.size() > 1 ? arguments.apply(1).eval(row) : null;
    return evaluator().apply((UTF8String) first, (UTF8String) second);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    StringBuilder code = new StringBuilder();
    String[] values = {"null", "null"};
    for (int index = 0; index < arguments.size(); index++) {
      ExprCode argument = arguments.apply(index).genCode(context);
      code.append(argument.code()).append('\n');
      values[index] = "(%s ? null : %s)".formatted(argument.isNull(), argument.value());
    }
    String self = context.addReferenceObj("function", this, UrlFunction.class.getName());
    code.append(
        """
        Object %1$s = %2$s.evaluator().apply((UTF8String) %3$s, (UTF8String) %4$s);
        boolean %5$s = %1$s == null;
        %6$s %7$s = %8$s;
        if (!%5$s) %7$s = (%9$s) %1$s;
        """
            .formatted(
                context.freshName("boxed"),
                self,
                values[0],
                values[1],
                result.isNull(),
                CodeGenerator.javaType(dataType()),
                result.value(),
                CodeGenerator.defaultValue(dataType(), false),
                CodeGenerator.boxedType(dataType())));
    CodeBlock block = new CodeBlock(seq(List.of(code.toString())), seq(List.<JavaCode>of()));
    return result.copy(block, result.isNull(), result.value());
  }

  @Override
  public DataType dataType() {
    return call.result();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean foldable() {
    return arguments.forall(Expression::foldable);
  }

  @Override
  public String prettyName() {
    return call.name();
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return seq(List.<Object>of(arguments)).iterator();
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new UrlFunction(call, children.toList());
  }

  // The rest is what Scala would write for a case class.

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(call, arguments).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof UrlFunction;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof UrlFunction it && call.equals(it.call) && arguments.equals(it.arguments);
  }

  @Override
  public int hashCode() {
    return 31 * call.detail().hashCode() + arguments.hashCode();
  }

  static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toList();
  }
}
