from support.services import bucket, postgres, postgres_port, s3_port  # noqa: F401
