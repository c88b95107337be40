package mutantkiller;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;

/** Reads the test compiler's and Surefire's settings once Maven has worked them out. */
@Named("mutant-killer-watch")
@Singleton
public class WatchMojos implements MojoExecutionListener {
  static final String SUREFIRE = "maven-surefire-plugin";
  private static final Map<MavenProject, List<Object>> SEEN = new ConcurrentHashMap<>();

  static List<Object> seenIn(MavenProject project) {
    return SEEN.computeIfAbsent(project, unseen -> new ArrayList<>());
  }

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
    MojoExecution execution = event.getExecution();
    boolean runs = execution.getArtifactId().equals(SUREFIRE) && execution.getGoal().equals("test");
    boolean compiles =
        execution.getArtifactId().equals("maven-compiler-plugin")
            && execution.getGoal().equals("testCompile");
    if (!runs && !compiles) {
      return;
    }
    Object mojo = event.getMojo();
    Map<String, Object> seen = new HashMap<>();
    try {
      for (Class<?> type = mojo.getClass(); type != Object.class; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (execution.getMojoDescriptor().getParameterMap().containsKey(field.getName())) {
            field.setAccessible(true);
            seen.putIfAbsent(field.getName(), field.get(mojo));
            if (runs && field.getName().equals("skipTests")) {
              field.set(mojo, true);
            }
          }
        }
      }
    } catch (IllegalAccessException error) {
      throw new MojoExecutionException("Cannot read the settings of " + execution, error);
    }
    seen.put("goal", execution.getGoal());
    seen.put("pluginVersion", execution.getVersion());
    seen.put("artifacts", new ArrayList<>(event.getProject().getArtifacts()));
    Toolchain toolchain = (Toolchain) ask(mojo, "getToolchain");
    seen.put("toolchainJava", toolchain == null ? null : toolchain.findTool("java"));
    if (compiles) {
      seen.put("processorPath", ask(mojo, "resolveProcessorPathEntries"));
    }
    seenIn(event.getProject()).add(seen);
  }

  /** Null where this version of the plugin has no such method. */
  private static Object ask(Object mojo, String name) throws MojoExecutionException {
    for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
      try {
        Method method = type.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(mojo);
      } catch (NoSuchMethodException notHere) {
        continue;
      } catch (ReflectiveOperationException error) {
        throw new MojoExecutionException(String.valueOf(error.getCause()), error);
      }
    }
    return null;
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}
}
