package mutantkiller;

import java.lang.annotation.Annotation;
import java.util.*;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;

/** JUnit 4's categories, on classes and on methods, as Surefire and Gradle read them. */
final class ByCategory extends Filter {
  private final List<String> included;
  private final List<String> excluded;
  private final String name;

  ByCategory(List<String> included, List<String> excluded, String name) {
    this.included = included;
    this.excluded = excluded;
    this.name = name;
  }

  @Override
  public boolean shouldRun(Description test) {
    if (!test.isTest()) {
      return test.getChildren().stream().anyMatch(this::shouldRun);
    }
    List<Annotation> marks = new ArrayList<>(test.getAnnotations());
    if (test.getTestClass() != null) {
      marks.addAll(Arrays.asList(test.getTestClass().getAnnotations()));
    }
    Set<String> categories = new HashSet<>();
    for (Annotation mark : marks) {
      if (mark instanceof Category) {
        Arrays.stream(((Category) mark).value()).forEach(type -> addWithParents(type, categories));
      }
    }
    return Collections.disjoint(categories, excluded)
        && (included.isEmpty() || !Collections.disjoint(categories, included));
  }

  private static void addWithParents(Class<?> type, Set<String> names) {
    if (type != null && names.add(type.getName())) {
      addWithParents(type.getSuperclass(), names);
      Arrays.stream(type.getInterfaces()).forEach(parent -> addWithParents(parent, names));
    }
  }

  @Override
  public String describe() {
    return name;
  }
}
