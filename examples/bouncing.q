Pr[<=12](<> Ball.Resting)
Pr[<=20](<> bounces > 0 && height > 7) >= 0.25
E[<=20; 500](max: bounces)
