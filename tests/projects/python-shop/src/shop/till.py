import sys


def change(paid, price):
    return paid - price


def main():
    print(change(*map(int, sys.argv[1:])))
