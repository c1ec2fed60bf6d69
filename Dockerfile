# A one-node cluster from the .deb. docs/install.md says how to run it, and that it is untested.

FROM debian:12-slim AS build
COPY . /source
RUN /source/scripts/package.sh

FROM debian:12-slim
COPY --from=build /source/build/packages/*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/*.deb && rm -rf /tmp/*.deb /var/lib/apt/lists \
    && install -d -o sengi -g sengi -m 700 /var/lib/sengi
COPY packaging/docker/hdfs-site.xml /etc/sengi/
COPY packaging/docker/run-cluster.sh /usr/local/bin/
ENV HADOOP_HOME=/usr/lib/sengi XDG_DATA_HOME=/var/lib
USER sengi
VOLUME /var/lib/sengi
EXPOSE 8020 9864 9866 9867 9870
CMD ["run-cluster.sh"]
