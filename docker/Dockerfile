FROM python:3.13-slim-trixie

# pg_dump and pg_restore, for backups. Trixie's are version 17, like the server in compose.yaml.
# tzdata-legacy has the older names of zones, such as Asia/Calcutta, which browsers still give.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client tzdata-legacy \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home scorelens \
    && install --directory --owner scorelens --mode 700 /data

COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source

ENV SCORELENS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER scorelens
WORKDIR /home/scorelens
VOLUME /data
EXPOSE 8000
CMD ["scorelens", "serve", "--host", "0.0.0.0", "--port", "8000"]
