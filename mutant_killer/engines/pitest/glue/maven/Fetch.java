package mutantkiller;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** Copies jars from the project's repositories, through the user's mirrors and proxies. */
@Named("mutant-killer-fetch")
@Singleton
public class Fetch extends AbstractMavenLifecycleParticipant {
  @Inject private RepositorySystem repositories;

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    String folder = System.getenv("MAVEN_FETCH_TO");
    if (folder == null) {
      return;
    }
    MavenProject project = session.getTopLevelProject();
    project.getBuild().setPlugins(new ArrayList<>());
    session.setProjects(Collections.singletonList(project));

    CollectRequest wanted = new CollectRequest();
    project.getRemotePluginRepositories().forEach(wanted::addRepository);
    project.getRemoteProjectRepositories().forEach(wanted::addRepository);
    List<Exclusion> exclusions = new ArrayList<>();
    if (System.getenv("MAVEN_FETCH_TRANSITIVE") == null) {
      exclusions.add(new Exclusion("*", "*", "*", "*"));
    }
    for (String name : Describe.lines("MAVEN_FETCH")) {
      wanted.addDependency(new Dependency(new DefaultArtifact(name), "runtime", false, exclusions));
    }
    try {
      DependencyRequest request = new DependencyRequest(wanted, null);
      for (ArtifactResult found :
          repositories.resolveDependencies(session.getRepositorySession(), request).getArtifactResults()) {
        File jar = found.getArtifact().getFile();
        Files.copy(jar.toPath(), Paths.get(folder, jar.getName()));
      }
    } catch (RepositoryException | IOException error) {
      throw new MavenExecutionException(error.getMessage(), error);
    }
  }
}
