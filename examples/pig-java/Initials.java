import java.io.IOException;
import java.util.List;
import org.apache.pig.EvalFunc;
import org.apache.pig.FuncSpec;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.schema.Schema;

/** A function for Pig: the first letter of each word. */
public class Initials extends EvalFunc<String> {
  @Override
  public String exec(Tuple input) throws IOException {
    String text = (String) input.get(0);
    return text == null ? null : text.replaceAll("(\\S)\\S*\\s*", "$1");
  }

  /** Makes Pig cast an untyped field. */
  @Override
  public List<FuncSpec> getArgToFuncMapping() {
    return List.of(new FuncSpec(getClass().getName(), new Schema(new Schema.FieldSchema(null, DataType.CHARARRAY))));
  }
}
