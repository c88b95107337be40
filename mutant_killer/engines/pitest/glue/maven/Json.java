package mutantkiller;

import java.io.File;
import java.util.*;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Dependency;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Maven offers extensions no JSON library. A value of an unknown type is written as null. */
final class Json {
  static String of(Object value) {
    if (value instanceof Boolean || value instanceof Integer) {
      return value.toString();
    }
    if (value instanceof String || value instanceof File) {
      return quoted(value.toString());
    }
    if (value instanceof Object[]) {
      return of(Arrays.asList((Object[]) value));
    }
    if (value instanceof Collection) {
      StringJoiner list = new StringJoiner(",", "[", "]");
      ((Collection<?>) value).forEach(item -> list.add(of(item)));
      return list.toString();
    }
    if (value instanceof Map) {
      StringJoiner map = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((key, item) -> map.add(quoted("" + key) + ":" + of(item)));
      return map.toString();
    }
    if (value instanceof Artifact) {
      Artifact it = (Artifact) value;
      File file = it.getArtifactHandler().isAddedToClasspath() ? it.getFile() : null;
      return of(Arrays.asList(it.getGroupId(), it.getArtifactId(), it.getBaseVersion(), file));
    }
    if (value instanceof Dependency) {
      Dependency it = (Dependency) value;
      return of(Arrays.asList(it.getGroupId(), it.getArtifactId(), it.getVersion()));
    }
    if (value instanceof Xpp3Dom) {
      Xpp3Dom it = (Xpp3Dom) value;
      return of(Arrays.asList(it.getName(), it.getValue(), it.getChildren()));
    }
    return "null";
  }

  private static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      out.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return out.append('"').toString();
  }
}
