"""A throw-away PostgreSQL for the browser tests.

Run as `python -m tests.scripted.stage_database`, it prints the URL of an empty database, or an
empty line if PostgreSQL is not installed. The database is removed when stdin closes.
"""

import sys

from tests.support.postgres import Postgres, PostgresUnavailable


def main():
    try:
        with Postgres() as postgres:
            print(postgres.new_database(), flush=True)
            sys.stdin.read()
    except PostgresUnavailable:
        print(flush=True)


if __name__ == "__main__":
    main()
