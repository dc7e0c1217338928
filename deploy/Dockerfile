# An image for both the launcher and the workers of an MPIJob. See docs/acceptance.md.
#
#   scripts/bundle ringside.tar && \
#     docker build --file deploy/Dockerfile --build-arg BASE=IMAGE --tag ringside .
#
# BASE is any Debian or Ubuntu image with NCCL or RCCL: best the one that your jobs run in.
ARG BASE
FROM ${BASE}

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openssh-client openssh-server \
    && { command -v mpirun || apt-get install --yes --no-install-recommends openmpi-bin; } \
    && rm -rf /var/lib/apt/lists/* \
    && mkdir -p /run/sshd

# Pods get new host keys, and the operator mounts its own key with open modes.
RUN printf '%s\n' 'StrictHostKeyChecking no' 'UserKnownHostsFile /dev/null' >>/etc/ssh/ssh_config \
    && echo 'StrictModes no' >>/etc/ssh/sshd_config

ADD ringside.tar /opt/
ENV PATH=/opt/ringside/bin:$PATH
