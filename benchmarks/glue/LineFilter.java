import java.util.*;
import java.util.stream.Collectors;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.mutationtest.build.*;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.plugin.Feature;

/** Keeps the mutants on the lines that CHANGED_LINES names, such as "Cart.java:12". */
public class LineFilter implements MutationInterceptorFactory, MutationInterceptor {
  private final Set<String> lines =
      new HashSet<>(Arrays.asList(System.getenv("CHANGED_LINES").split(",")));

  @Override
  public Collection<MutationDetails> intercept(Collection<MutationDetails> all, Mutater mutater) {
    return all.stream()
        .filter(mutant -> lines.contains(mutant.getFilename() + ":" + mutant.getLineNumber()))
        .collect(Collectors.toList());
  }

  @Override
  public InterceptorType type() {
    return InterceptorType.PRE_SCAN_FILTER;
  }

  @Override
  public MutationInterceptor createInterceptor(InterceptorParameters parameters) {
    return this;
  }

  @Override
  public Feature provides() {
    return Feature.named("lines").withOnByDefault(true).withDescription(description());
  }

  @Override
  public String description() {
    return "Keeps the mutants on changed lines";
  }

  @Override
  public void begin(ClassTree type) {}

  @Override
  public void end() {}
}
