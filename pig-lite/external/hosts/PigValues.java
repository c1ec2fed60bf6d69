import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

/** Pig's values and schemas in the form that worker_pool.h and user_functions.h describe. */
final class PigValues {
  /** Apache's number for each of pig-lite's types. */
  static final List<Byte> TYPES = List.of(DataType.NULL, DataType.BOOLEAN, DataType.INTEGER, DataType.LONG,
      DataType.FLOAT, DataType.DOUBLE, DataType.DATETIME, DataType.BYTEARRAY, DataType.CHARARRAY, DataType.BIGINTEGER,
      DataType.BIGDECIMAL, DataType.MAP, DataType.TUPLE, DataType.BAG);

  static Tuple tuple(Object... fields) {
    return TupleFactory.getInstance().newTuple(Arrays.asList(fields));
  }

  static Object read(DataInputStream in) throws IOException {
    byte type = TYPES.get(in.readByte());
    switch (type) {
      case DataType.NULL: return null;
      case DataType.BOOLEAN: return in.readLong() != 0;
      case DataType.INTEGER: return (int) in.readLong();
      case DataType.LONG: return in.readLong();
      case DataType.FLOAT: return (float) in.readDouble();
      case DataType.DOUBLE: return in.readDouble();
      case DataType.DATETIME: return new DateTime(in.readLong(), DateTimeZone.forOffsetMillis((int) in.readLong()));
      case DataType.BYTEARRAY: return new DataByteArray(in.readNBytes(in.readInt()));
      case DataType.CHARARRAY: return readText(in);
      case DataType.BIGINTEGER: return new BigInteger(readText(in));
      case DataType.BIGDECIMAL: return new BigDecimal(readText(in));
      default: return readCollection(type, in);
    }
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
  }

  private static Object readCollection(byte type, DataInputStream in) throws IOException {
    List<Object> items = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) items.add(read(in));
    if (type == DataType.TUPLE) return TupleFactory.getInstance().newTupleNoCopy(items);
    if (type == DataType.BAG) {
      DataBag bag = BagFactory.getInstance().newDefaultBag();
      for (Object item : items) bag.add((Tuple) item);
      return bag;
    }
    Map<Object, Object> map = new HashMap<>();
    for (int i = 0; i < items.size(); i += 2) map.put(items.get(i), items.get(i + 1));
    return map;
  }

  static void write(Object value, DataOutputStream out) throws IOException {
    int type = TYPES.indexOf(DataType.findType(value));
    if (type < 0) throw new IOException("Pig has no type for a result of the " + value.getClass());
    out.writeByte(type);
    if (value instanceof Boolean truth) {
      out.writeLong(truth ? 1 : 0);
    } else if (value instanceof Integer || value instanceof Long) {
      out.writeLong(((Number) value).longValue());
    } else if (value instanceof Float || value instanceof Double) {
      out.writeDouble(((Number) value).doubleValue());
    } else if (value instanceof DateTime time) {
      out.writeLong(time.getMillis());
      out.writeLong(time.getZone().getOffset(time));
    } else if (value instanceof Tuple tuple) {
      out.writeInt(tuple.size());
      for (Object field : tuple.getAll()) write(field, out);
    } else if (value instanceof DataBag bag) {
      out.writeInt((int) bag.size());
      for (Tuple tuple : bag) write(tuple == null ? tuple() : tuple, out);
    } else if (value instanceof Map<?, ?> map) {
      out.writeInt(2 * map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(String.valueOf(entry.getKey()), out);
        write(entry.getValue(), out);
      }
    } else if (value != null) {
      byte[] bytes = value instanceof DataByteArray raw ? raw.get() : value.toString().getBytes(StandardCharsets.UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  static Schema schemaOf(Tuple fields) throws IOException {
    if (fields == null) return null;
    Schema schema = new Schema();
    for (Object item : fields.getAll()) {
      Tuple field = (Tuple) item;
      String name = (String) field.get(0);
      byte type = TYPES.get((Integer) field.get(1));
      Schema inner = schemaOf((Tuple) field.get(2));
      if (type == DataType.BAG && inner != null) inner = new Schema(new FieldSchema(null, inner, DataType.TUPLE));
      schema.add(new FieldSchema(name.isEmpty() ? null : name, inner, type));
    }
    return schema;
  }

  static Tuple valueOf(FieldSchema field) throws IOException {
    Schema inner = DataType.isComplex(field.type) ? field.schema : null;
    if (field.type == DataType.BAG && inner != null && inner.size() == 1 && inner.getField(0).type == DataType.TUPLE) {
      inner = inner.getField(0).schema;
    }
    Tuple children = inner == null || inner.size() == 0 ? null : tuple();
    for (int i = 0; children != null && i < inner.size(); i++) children.append(valueOf(inner.getField(i)));
    int type = TYPES.indexOf(field.type);
    return tuple(field.alias == null ? "" : field.alias, type > 0 ? type : TYPES.indexOf(DataType.BYTEARRAY), children);
  }
}
