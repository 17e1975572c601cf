FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 ASCERTAIN_DATA=/data
WORKDIR /source
COPY requirements.txt .
RUN pip install --requirement requirements.txt
COPY . .
RUN pip install --no-deps . && useradd --uid 10001 ascertain && install -d -o ascertain -m 700 /data

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["ascertain", "serve", "--host", "0.0.0.0"]
