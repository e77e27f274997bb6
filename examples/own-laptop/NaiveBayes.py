class NaiveBayes:
    with open("C:/Users/me/Downloads/NB/data/english.stop") as file:
        stopList = file.read().split()
