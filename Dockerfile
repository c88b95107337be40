# Any Debian 13 image that has Node 24 and npm will do.
ARG BASE=docker.io/library/node:24-trixie-slim
# Any image that has Gradle in /opt/gradle. Debian's own is too old.
ARG GRADLE=docker.io/library/gradle:9-jdk21
FROM $GRADLE AS gradle

FROM $BASE

# Stryker ends its workers with ps; the Maven wrapper fetches with curl and unzip; and git
# cannot read a checkout that uses LFS without git-lfs.
# Debian keeps only the latest version of a package, so a pinned one would soon be gone.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates curl git git-lfs maven openjdk-21-jdk-headless procps \
        python3 python3-venv tini unzip \
    && rm -rf /var/lib/apt/lists/*

ENV LANG=C.UTF-8

# Node's image may bring a Yarn of its own in the same place, hence --force.
RUN npm install --global --force pnpm@10.34.11 yarn@1.22.22 && npm cache clean --force

COPY --from=gradle /opt/gradle /opt/gradle

# Builds run as this user (see system/builder.py), whom no program may turn into another.
RUN ln -s /opt/gradle/bin/gradle /usr/local/bin/ \
    && groupadd --gid 61327 builder \
    && useradd --uid 61327 --gid builder --create-home --no-log-init builder \
    && find / -xdev -type f -perm /6000 -exec chmod ug-s {} +

# Our environment stays off the PATH, so that no project's build mistakes it for its own.
COPY requirements.txt /opt/mutant-killer/
RUN python3 -m venv /opt/mutant-killer/venv \
    && /opt/mutant-killer/venv/bin/pip install --no-cache-dir --no-deps \
        --requirement /opt/mutant-killer/requirements.txt
COPY . /opt/mutant-killer/source
RUN /opt/mutant-killer/venv/bin/pip install --no-cache-dir --no-deps /opt/mutant-killer/source \
    && /opt/mutant-killer/venv/bin/pip check \
    && ln -s /opt/mutant-killer/venv/bin/mutant-killer /usr/local/bin/ \
    && /opt/mutant-killer/venv/bin/python -I -m mutant_killer.system.viewer \
    && /opt/mutant-killer/source/scripts/prefetch /opt/mutant-killer/venv/share/mutant-killer

# No shell, which would drop inputs with a hyphen in their name. With -I, Python heeds neither
# the job's PYTHON* variables nor the files of the repository under test.
ENTRYPOINT ["tini", "-s", "--", "/opt/mutant-killer/venv/bin/python", "-I", "/opt/mutant-killer/source/entrypoint.py", "--image"]
