"""Gets each URL with requests, and prints a line for each: its answer, or its error."""

import sys

import requests

for url in sys.argv[1:]:
    try:
        response = requests.get(url, timeout=60)
        print(response.status_code, response.text)
    except requests.RequestException as error:
        print(error)
