# The throng program. All of it but main() is a library, which tests link too.
